// The toolbox's right answers, from FFTW's real-to-real transforms and from direct sums, in long double.
#pragma once

#include <complex>
#include <iosfwd>
#include <span>
#include <vector>

#include <lamina/detail/function_ref.hpp>
#include <lamina/lamina.hpp>

namespace lamina::test {

// An array of any element type, in C order.
struct Exact {
    using Value = std::complex<long double>;

    Shape shape;
    std::vector<Value> values;
};

template <class T>
Exact exact(const Shape& shape, const std::vector<T>& values) {
    return {shape, {values.begin(), values.end()}};
}

// One of the sixteen calls: dctn, idctn, dstn or idstn, of a type.
struct Trigonometric {
    bool is_sine;
    int type;
    bool is_inverse;
};

std::ostream& operator<<(std::ostream& stream, Trigonometric transform);
std::vector<Trigonometric> every_trigonometric();

Exact reference_trigonometric(Trigonometric transform, const Exact& input, const fft::Options& options);

// `axes` are given, and count from the start. The two have one rank.
Exact reference_convolution(const Exact& signal, const Exact& filter, const Axes& axes, fft::ConvolutionMode mode);
Exact reference_correlation(const Exact& signal, const Exact& filter, const Axes& axes, fft::ConvolutionMode mode);

Exact reference_stft(const Exact& signal, bool is_real, std::span<const double> window, Index hop,
                     const fft::StftOptions& options);

// The largest magnitude.
double largest(const Exact& array);
// The largest difference. Infinite if the shapes differ or anything is not a number.
double distance(const Exact& got, const Exact& want);

// Calls `visit` with each index of that shape, in C order.
void for_each_index(const Shape& shape, detail::FunctionRef<void(const Dims&)> visit);
// The position of an index in C order. An axis of length 1 is broadcast.
Index flat_position(const Shape& shape, const Dims& index);

}  // namespace lamina::test
