/// \file
/// Running an expression: into an array, or into its sums, minima or maxima.
///
/// Each call takes an Expression, an Array or a scalar, and makes a single pass. The output may overlap the inputs in
/// any way; the result is as if all input were read first. Values are converted to the output's type as by cast().
#pragma once

#include <type_traits>

#include <lamina/expressions/expression.hpp>
#include <lamina/queue.hpp>

namespace lamina {

namespace detail {

template <class Source, class T>
TypedView output_for(const Array<T>& out) {
    using Value = std::remove_const_t<T>;
    static_assert(!std::is_const_v<T>, "the output is read-only");
    static_assert(Number<Value>, "the output holds bool, integers, float, double or std::complex, or half precision");
    static_assert(domain_of<Source> != NumberKind::complex || domain_of<Value> == NumberKind::complex,
                  "a complex expression needs a complex output: take real(), abs() or abs2()");
    return {view_of(out), number_type<Value>()};
}

}  // namespace detail

/// Sets each element of `out` to that of `expression`, which is broadcast to its shape.
template <class T, class Source>
void assign(const Queue& queue, const Array<T>& out, const Source& expression) {
    detail::assign_view(queue, detail::output_for<Source>(out), detail::node_of(expression));
}

/// Sums `expression` over the axes where the extent of `out`, which has the same rank, is 1.
///
/// Terms are added in a tree, in the wider of the two precisions, and integers in 64 bits. The order depends only on
/// the device and the layouts, so every run gives the same bits. A sum of no terms is 0.
template <class T, class Source>
void sum(const Queue& queue, const Array<T>& out, const Source& expression) {
    detail::reduce_view(queue, detail::Reduction::sum, detail::output_for<Source>(out), detail::node_of(expression));
}

/// The smallest element over the same axes as sum(), or NaN if any is. An empty axis throws InvalidArgument.
template <class T, class Source>
void min(const Queue& queue, const Array<T>& out, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex, "min: complex numbers have no order");
    detail::reduce_view(queue, detail::Reduction::min, detail::output_for<Source>(out), detail::node_of(expression));
}

/// The largest element over the same axes as sum(), or NaN if any is. An empty axis throws InvalidArgument.
template <class T, class Source>
void max(const Queue& queue, const Array<T>& out, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex, "max: complex numbers have no order");
    detail::reduce_view(queue, detail::Reduction::max, detail::output_for<Source>(out), detail::node_of(expression));
}

}  // namespace lamina
