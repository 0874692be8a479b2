// The arithmetic that lets a real transform of even length run as a complex one of half that length.
#pragma once

#include "fft/engines/cpu/roots.hpp"

namespace lamina::detail::cpu {

// Forward, it unfolds the half-length spectrum into the real one; inverse, it folds the real spectrum before the
// transform. Both are the same sums with other constants: see PointKernels.
template <class Real>
class RealUnfolding {
public:
    RealUnfolding(Index length, fft::Direction direction, double scale)
        : roots_(length, direction), is_forward_(direction == fft::Direction::forward), scale_(scale) {}

    Real sum_scale() const { return static_cast<Real>(weight()); }

    typename Roots<Real>::Value factor(Index point) const {
        const auto root = roots_[point] * static_cast<Precise<Real>>(is_forward_ ? weight() : -weight());
        return {root.imag(), -root.real()};
    }

    // The two ends of the real spectrum are real, and share the first point of the half-length one. As in NumPy, an
    // inverse transform ignores their imaginary parts. `source` and `target` may be the same.
    void ends(const Real* source, Real* target, Index last_offset) const {
        const auto scale = static_cast<Real>(scale_);
        const Real first = source[0];
        const Real second = source[is_forward_ ? 1 : last_offset];
        target[0] = (first + second) * scale;
        target[is_forward_ ? last_offset : 1] = (first - second) * scale;
        if (is_forward_) target[1] = target[last_offset + 1] = 0;
    }

private:
    double weight() const { return is_forward_ ? scale_ / 2 : scale_; }

    Roots<Real> roots_;
    bool is_forward_;
    double scale_;
};

}  // namespace lamina::detail::cpu
