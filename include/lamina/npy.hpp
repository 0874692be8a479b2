/// \file
/// Reading and writing NumPy's `.npy` files, through a buffer of a few MiB.
#pragma once

#include <filesystem>
#include <type_traits>

#include <lamina/array.hpp>
#include <lamina/detail/expression.hpp>
#include <lamina/queue.hpp>

namespace lamina {

namespace detail {
View load_npy_view(const Queue& queue, const std::filesystem::path& path, NumberType type);
void save_npy_view(const Queue& queue, const std::filesystem::path& path, const TypedView& array);
}  // namespace detail

/// Blocks. A file of numbers or booleans as a new array in C order, in the pool of the queue's device.
///
/// The values are converted to `T` as by cast(). A file that is malformed or holds anything else, and complex numbers
/// for a real `T`, throw an Error that names the file and the cause, before the array is allocated.
template <class T>
Array<T> load_npy(const Queue& queue, const std::filesystem::path& path) {
    using Value = std::remove_const_t<T>;
    static_assert(detail::Number<Value>, "load_npy: the type is bool, an integer, or a real or complex number");
    return detail::Access::make<Array<T>>(detail::load_npy_view(queue, path, detail::number_type<Value>()));
}

/// Blocks. Writes any view to exactly `path`. If it fails, a file that was there stays whole.
///
/// NumPy has neither bfloat16 nor complex32, so they are written as `float32` and `complex64`, which hold them exactly.
template <class T>
void save_npy(const Queue& queue, const std::filesystem::path& path, const Array<T>& array) {
    using Value = std::remove_const_t<T>;
    static_assert(detail::Number<Value>, "save_npy: the Array holds numbers; take a record's member with field()");
    detail::save_npy_view(queue, path, {detail::view_of(array), detail::number_type<Value>()});
}

}  // namespace lamina
