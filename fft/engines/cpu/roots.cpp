// Fills the two small tables from which every root of unity of one order is made.
#include "fft/engines/cpu/roots.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace lamina::detail::cpu {
namespace {

// Whole quarter turns are taken out in integers, so the angle stays small and the roots on the axes are exact.
template <class Wide>
std::complex<Wide> root_of_unity(Index power, Index order, fft::Direction direction) {
    const Index quarters = (4 * power + order / 2) / order;
    const Wide angle =
        std::numbers::pi_v<Wide> * static_cast<Wide>(4 * power - quarters * order) / static_cast<Wide>(2 * order);
    std::complex<Wide> root(std::cos(angle), std::sin(angle));
    for (Index quarter = 0; quarter < quarters; ++quarter) root = {-root.imag(), root.real()};
    return direction == fft::Direction::forward ? std::conj(root) : root;
}

}  // namespace

template <class Real>
Roots<Real>::Roots(Index order, fft::Direction direction)
    : shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(order)) / 2)) {
    const Index step = Index{1} << shift_;
    for (Index power = 0; power < step; ++power) fine_.push_back(root_of_unity<Precise<Real>>(power, order, direction));
    for (Index power = 0; power < order; power += step) {
        coarse_.push_back(root_of_unity<Precise<Real>>(power, order, direction));
    }
}

template class Roots<float>;
template class Roots<double>;

}  // namespace lamina::detail::cpu
