/// \file
/// Looking at an array.
#pragma once

#include <iosfwd>
#include <type_traits>

#include <lamina/array.hpp>
#include <lamina/detail/expression.hpp>

namespace lamina {

namespace detail {
std::ostream& print_view(std::ostream& stream, const TypedView& array);
}

/// Blocks until the work on the array has ended, on every queue. Prints its shape, its type and its elements, in the
/// stream's format. Of more than 1000 elements it reads and prints only three at each end of each axis.
template <class T>
requires detail::Number<std::remove_const_t<T>> std::ostream& operator<<(std::ostream& stream, const Array<T>& array) {
    return detail::print_view(stream, {detail::view_of(array), detail::number_type<std::remove_const_t<T>>()});
}

}  // namespace lamina
