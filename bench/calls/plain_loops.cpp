// Compiled for the processor at hand, and apart from their callers.
#include "bench/calls/plain_loops.hpp"

namespace lamina::bench {

// Part by part, since std::complex's own product tests for NaN and so is not vectorised.
void multiply_by_hand(std::span<std::complex<double>> u, std::span<const std::complex<double>> v) {
    for (std::size_t at = 0; at < u.size(); ++at) {
        u[at] = {u[at].real() * v[at].real() - u[at].imag() * v[at].imag(),
                 u[at].real() * v[at].imag() + u[at].imag() * v[at].real()};
    }
}

void relax_by_hand(std::span<float> u, std::span<const float> f, std::span<const float> k, float rate) {
    for (std::size_t at = 0; at < u.size(); ++at) u[at] += rate * (f[at] - k[at] * u[at]);
}

}  // namespace lamina::bench
