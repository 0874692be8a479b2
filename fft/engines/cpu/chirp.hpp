// The tables that turn a transform of any length into a cyclic convolution of a convenient one.
#pragma once

#include <complex>
#include <vector>

#include "fft/engines/cpu/roots.hpp"

namespace lamina::detail::cpu {

// The forward transform of a convolution's kernel, times `scale` and over its length, ready to multiply a spectrum.
std::vector<std::complex<double>> kernel_spectrum(std::vector<std::complex<double>> kernel, double scale);

// Bluestein's identity: multiply by the chirp, convolve with its conjugate, and multiply by the chirp again.
struct Chirp {
    // `padded_length` is at least 2 * length - 1.
    Chirp(Index length, Index padded_length, fft::Direction direction, double scale);

    std::vector<std::complex<double>> values;    // `length` of them
    std::vector<std::complex<double>> spectrum;  // `padded_length` of them
};

}  // namespace lamina::detail::cpu
