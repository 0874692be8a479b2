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
    // For the first `outputs` outputs, from as many first inputs as fit: `padded_length` + 1 - `outputs`.
    Chirp(Index length, Index outputs, Index padded_length, fft::Direction direction, double scale);

    std::vector<std::complex<double>> values;    // `length` of them
    std::vector<std::complex<double>> spectrum;  // `padded_length` of them
};

// Rader's identity for a prime length: with the inputs in the order g^q and the outputs in the order g^-q, all points
// but the first form a cyclic convolution.
struct RaderOrder {
    RaderOrder(Index prime, fft::Direction direction, double scale);

    std::vector<Index> inputs;
    std::vector<Index> outputs;
    std::vector<std::complex<double>> spectrum;
};

// Every output needs the first input added. Adding it to the convolution's constant term does that, once we allow for
// the spectrum's factor of -1 / (prime - 1) on that term. Gives the first output, unscaled.
template <class Real>
Real add_first_input(Real first, Real& constant_term, Index prime) {
    const Real sum = first + constant_term;
    constant_term -= first * static_cast<Real>(prime - 1);
    return sum;
}

}  // namespace lamina::detail::cpu
