// Small formulas as a user would write them by hand.
#pragma once

#include <complex>
#include <span>

namespace lamina::bench {

// u = u * v
void multiply_by_hand(std::span<std::complex<double>> u, std::span<const std::complex<double>> v);
// u = u + rate * (f - k * u)
void relax_by_hand(std::span<float> u, std::span<const float> f, std::span<const float> k, float rate);

}  // namespace lamina::bench
