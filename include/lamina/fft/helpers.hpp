/// \file
/// What goes before and after a transform: shifts, frequencies, fast lengths, padding and cropping.
///
/// The functions on arrays take any element type, and their input and output may overlap in any way. A returned array
/// is in C order, and comes from the input's pool.
#pragma once

#include <optional>
#include <type_traits>
#include <vector>

#include <lamina/array.hpp>
#include <lamina/detail/out_of_memory.hpp>
#include <lamina/fft/options.hpp>
#include <lamina/queue.hpp>

namespace lamina::fft {

/// The point that stays where it is when an axis changes its length.
enum class Anchor {
    start,   ///< The first, as with NumPy's arguments `n` and `s`.
    middle,  ///< Point n / 2, which is where fftshift() puts frequency 0.
};

}  // namespace lamina::fft

namespace lamina::detail::toolbox {

// Each of these checks its arguments.
void shift_view(fft::Direction direction, const Queue& queue, const View& input, const View& output, const Axes& axes);
void resize_view(const Queue& queue, const View& input, const View& output, fft::Anchor anchor);
std::vector<double> frequencies(Index length, double spacing);
std::vector<double> real_frequencies(Index length, double spacing);

}  // namespace lamina::detail::toolbox

namespace lamina::fft {

/// Rotates each of `axes` so that frequency 0 comes to point n / 2. No axes: all.
template <class T>
void fftshift(const Queue& queue, const In<T>& in, const Array<T>& out, const Axes& axes = {}) {
    static_assert(!std::is_const_v<T>, "fft::fftshift: the output is read-only");
    detail::toolbox::shift_view(Direction::forward, queue, detail::view_of(in), detail::view_of(out), axes);
}

/// The inverse of fftshift(), which differs from it for an odd length.
template <class T>
void ifftshift(const Queue& queue, const In<T>& in, const Array<T>& out, const Axes& axes = {}) {
    static_assert(!std::is_const_v<T>, "fft::ifftshift: the output is read-only");
    detail::toolbox::shift_view(Direction::inverse, queue, detail::view_of(in), detail::view_of(out), axes);
}

/// Copies `in` to `out`, which has the same rank and any extents. Each axis is cropped, or padded with zeros.
template <class T>
void pad_or_crop(const Queue& queue, const In<T>& in, const Array<T>& out, Anchor anchor = Anchor::start) {
    static_assert(!std::is_const_v<T>, "fft::pad_or_crop: the output is read-only");
    detail::toolbox::resize_view(queue, detail::view_of(in), detail::view_of(out), anchor);
}

/// fftshift(), as a new array.
template <class T>
Array<std::remove_const_t<T>> fftshift(const Queue& queue, const Array<T>& in, const Axes& axes = {}) {
    Array<std::remove_const_t<T>> out(in.buffer().pool(), in.shape());
    fftshift(queue, in, out, axes);
    return out;
}

/// ifftshift(), as a new array.
template <class T>
Array<std::remove_const_t<T>> ifftshift(const Queue& queue, const Array<T>& in, const Axes& axes = {}) {
    Array<std::remove_const_t<T>> out(in.buffer().pool(), in.shape());
    ifftshift(queue, in, out, axes);
    return out;
}

/// pad_or_crop(), as a new array of that shape.
template <class T>
Array<std::remove_const_t<T>> pad_or_crop(const Queue& queue, const Array<T>& in, const Shape& shape,
                                          Anchor anchor = Anchor::start) {
    Array<std::remove_const_t<T>> out(in.buffer().pool(), shape);
    pad_or_crop(queue, in, out, anchor);
    return out;
}

/// The frequency of each bin of a transform of `length` samples that are `spacing` apart, in cycles for each unit of
/// spacing: 0 first, then the positive ones, then the negative ones. to_device() makes an Array of them.
template <class Real = double>
std::vector<Real> fftfreq(Index length, double spacing = 1) try {
    static_assert(std::is_floating_point_v<Real>, "fft::fftfreq gives floating-point numbers");
    const std::vector<double> values = detail::toolbox::frequencies(length, spacing);
    return {values.begin(), values.end()};
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("fft::fftfreq");
}

/// As fftfreq(), for the `length / 2 + 1` bins of a real transform, none of which is negative.
template <class Real = double>
std::vector<Real> rfftfreq(Index length, double spacing = 1) try {
    static_assert(std::is_floating_point_v<Real>, "fft::rfftfreq gives floating-point numbers");
    const std::vector<double> values = detail::toolbox::real_frequencies(length, spacing);
    return {values.begin(), values.end()};
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("fft::rfftfreq");
}

/// The smallest length from `target` up that has no prime factor over 11, or for a real transform over 5, as in SciPy.
Index next_fast_len(Index target, bool real = false);

}  // namespace lamina::fft
