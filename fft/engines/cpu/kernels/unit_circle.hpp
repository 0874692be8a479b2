// The constants of the butterflies, worked out by the compiler.
#pragma once

#include <array>
#include <numbers>

namespace lamina::detail::cpu {

template <class Real>
struct CirclePoint {
    Real cosine;
    Real sine;
};

// The cosine and sine of 2 pi k / Count for each k, from their Taylor series.
template <class Real, int Count>
inline constexpr auto unit_circle = [] {
    constexpr int terms = 48;
    std::array<CirclePoint<Real>, Count> points{};
    for (int index = 0; index < Count; ++index) {
        const int nearest = 2 * index > Count ? index - Count : index;
        const long double angle = 2 * std::numbers::pi_v<long double> * nearest / Count;
        std::array<long double, 4> sums{};  // by the power of i that multiplies the term
        long double term = 1;
        for (int power = 0; power < terms; ++power) {
            sums[power % 4] += term;
            term *= angle / (power + 1);
        }
        points[index] = {static_cast<Real>(sums[0] - sums[2]), static_cast<Real>(sums[1] - sums[3])};
    }
    return points;
}();

}  // namespace lamina::detail::cpu
