/// \file
/// Running an expression: into an array, or into its sums, means, extremes or their positions.
///
/// Each call takes an Expression, an Array or a scalar, and reads it once. The output may overlap the inputs in
/// any way; the result is as if all input were read first. Values are converted to the output's type as by cast().
#pragma once

#include <type_traits>

#include <lamina/expressions/expression.hpp>
#include <lamina/queue.hpp>

namespace lamina {

namespace detail {

template <class Source, class T>
constexpr NumberType output_type() {
    using Value = std::remove_const_t<T>;
    static_assert(!std::is_const_v<T>, "the output is read-only");
    static_assert(Number<Value>, "the output holds bool, integers, float, double or std::complex, or half precision");
    static_assert(domain_of<Source> != NumberKind::complex || domain_of<Value> == NumberKind::complex,
                  "a complex expression needs a complex output: take real(), abs() or abs2()");
    return number_type<Value>();
}

template <class Source, class T>
TypedView output_for(const Array<T>& out) {
    return {view_of(out), output_type<Source, T>()};
}

// What the host is given for one element: an Array's own type, or else the widest of the expression's kind.
template <class Source>
struct HostElement {
    static constexpr NumberKind kind = domain_of<Source>;
    using Floating = std::conditional_t<kind == NumberKind::real, double, std::complex<double>>;
    using Whole = std::conditional_t<kind == NumberKind::boolean, bool, std::int64_t>;
    using type = std::conditional_t<kind >= NumberKind::real, Floating, Whole>;
};
template <class T>
struct HostElement<Array<T>> {
    using Single = std::conditional_t<domain_of<Array<T>> == NumberKind::real, float, std::complex<float>>;
    using type = std::conditional_t<Half<std::remove_const_t<T>>, Single, std::remove_const_t<T>>;
};

template <class Source>
using ElementOf = typename HostElement<Source>::type;
template <class Source, class T = ElementOf<Source>>
using SumOf = std::conditional_t<
    !std::is_integral_v<T>, T,
    std::conditional_t<std::is_unsigned_v<T> && !std::is_same_v<T, bool>, std::uint64_t, std::int64_t>>;
template <class Source, class T = ElementOf<Source>>
using MeanOf = std::conditional_t<std::is_integral_v<T>, double, T>;

template <class T, class Source>
T reduced(const Queue& queue, Reduction reduction, const Source& expression) {
    const HostValue value = reduce_to_host(queue, reduction, node_of(expression));
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(value.integer);
    } else if constexpr (is_complex_number<T>) {
        return static_cast<T>(value.floating);
    } else {
        return static_cast<T>(value.floating.real());
    }
}

}  // namespace detail

/// Sets each element of `out` to that of `expression`, which is broadcast to its shape.
template <class T, class Source>
void assign(const Queue& queue, const Array<T>& out, const Source& expression) {
    detail::assign_view(queue, detail::view_of(out), detail::output_type<Source, T>(), detail::node_of(expression));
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

/// The mean over the same axes as sum(). That of integers is taken in double if the device has it, and that of no
/// terms is NaN.
template <class T, class Source>
void mean(const Queue& queue, const Array<T>& out, const Source& expression) {
    detail::reduce_view(queue, detail::Reduction::mean, detail::output_for<Source>(out), detail::node_of(expression));
}

/// The position of the smallest element over the same axes as sum(), counted flat in C order among those axes. It is
/// that of the first of a tie, or of the first NaN. An empty axis throws InvalidArgument.
template <class T, class Source>
void argmin(const Queue& queue, const Array<T>& out, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex,
                  "argmin: complex numbers have no order; take abs()");
    static_assert(std::is_integral_v<T> && sizeof(T) == 8, "argmin: the output holds std::int64_t");
    detail::reduce_view(queue, detail::Reduction::argmin, detail::output_for<Index>(out), detail::node_of(expression));
}

/// The position of the largest element over the same axes as sum(), counted flat in C order among those axes. It is
/// that of the first of a tie, or of the first NaN. An empty axis throws InvalidArgument.
template <class T, class Source>
void argmax(const Queue& queue, const Array<T>& out, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex,
                  "argmax: complex numbers have no order; take abs()");
    static_assert(std::is_integral_v<T> && sizeof(T) == 8, "argmax: the output holds std::int64_t");
    detail::reduce_view(queue, detail::Reduction::argmax, detail::output_for<Index>(out), detail::node_of(expression));
}

/// The running sums of `expression`, which is broadcast to the shape of `out`, along `axis`.
///
/// They are kept in the same precision as sum()'s, and added in a tree whose order depends only on the length.
template <class T, class Source>
void cumsum(const Queue& queue, const Array<T>& out, const Source& expression, Index axis) {
    detail::cumulative_sum_view(queue, detail::output_for<Source>(out), detail::node_of(expression), axis);
}

/// Blocks. The sum of all elements. That of an Array has NumPy's type, and that of a formula is `std::int64_t`,
/// `double` or `std::complex<double>`.
template <class Source>
requires detail::Terms<Source>
auto sum(const Queue& queue, const Source& expression) {
    return detail::reduced<detail::SumOf<Source>>(queue, detail::Reduction::sum, expression);
}

/// Blocks. The mean of all elements, in the type that sum() gives, or `double` if that is an integer.
template <class Source>
requires detail::Terms<Source>
auto mean(const Queue& queue, const Source& expression) {
    return detail::reduced<detail::MeanOf<Source>>(queue, detail::Reduction::mean, expression);
}

/// Blocks. The smallest element, or NaN if any is. It has an Array's own type, or else the widest of its kind.
template <class Source>
requires detail::Terms<Source>
auto min(const Queue& queue, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex, "min: complex numbers have no order; take abs()");
    return detail::reduced<detail::ElementOf<Source>>(queue, detail::Reduction::min, expression);
}

/// Blocks. The largest element, or NaN if any is. It has an Array's own type, or else the widest of its kind.
template <class Source>
requires detail::Terms<Source>
auto max(const Queue& queue, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex, "max: complex numbers have no order; take abs()");
    return detail::reduced<detail::ElementOf<Source>>(queue, detail::Reduction::max, expression);
}

/// Blocks. The flat position in C order of the first smallest element, or of the first NaN.
template <class Source>
requires detail::Terms<Source> Index argmin(const Queue& queue, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex,
                  "argmin: complex numbers have no order; take abs()");
    return detail::reduced<Index>(queue, detail::Reduction::argmin, expression);
}

/// Blocks. The flat position in C order of the first largest element, or of the first NaN.
template <class Source>
requires detail::Terms<Source> Index argmax(const Queue& queue, const Source& expression) {
    static_assert(detail::domain_of<Source> != NumberKind::complex,
                  "argmax: complex numbers have no order; take abs()");
    return detail::reduced<Index>(queue, detail::Reduction::argmax, expression);
}

}  // namespace lamina
