/// \file
/// Looking at an array.
#pragma once

#include <iosfwd>

#include <lamina/array.hpp>
#include <lamina/detail/expression.hpp>
#include <lamina/expressions/expression.hpp>

namespace lamina {

namespace detail {

template <class T>
concept ArrayOfNumbers = is_array<T> && Number<typename T::value_type>;

std::ostream& print_view(std::ostream& stream, const TypedView& array);

}  // namespace detail

/// Blocks until the work on the array has ended, on every queue. Prints its shape, its type and its elements, in the
/// stream's format. Of more than 1000 elements it reads and prints only three at each end of each axis.
/// It gives way to an operator of your own for `Array<T>`.
template <detail::ArrayOfNumbers AnyArray>
std::ostream& operator<<(std::ostream& stream, const AnyArray& array) {
    return detail::print_view(stream, {detail::view_of(array), detail::number_type<typename AnyArray::value_type>()});
}

}  // namespace lamina
