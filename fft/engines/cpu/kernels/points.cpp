// The kernels that work point by point: unfolding a real spectrum, and the products of a convolution.
#include <tuple>

#include "core/support/simd_targets.hpp"
#include "fft/engines/cpu/kernels/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fft/engines/cpu/kernels/points.cpp"
#include <hwy/foreach_target.h>

#include "fft/engines/cpu/kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::cpu::HWY_NAMESPACE {
namespace {

template <class Real>
class Points {
public:
    static PointKernels<Real> kernels() {
        return {unfold_panel, unfold_ends, unfold_row, multiply_panel, multiply_row, widen_row,
                narrow_row,   pick_rows,   place_rows, split_parts,    join_parts};
    }

private:
    using S = Simd<Real>;
    using Vector = typename S::Vector;
    static constexpr int lanes = S::lanes;

    // Points k and half - k.
    struct Mirrored {
        Vector low;
        Vector high;
    };

    template <class Multiplier>
    static HWY_INLINE Mirrored unfold(Vector low, Vector high, Vector scale, const Multiplier& factor) {
        const Vector sum = S::multiply_add(high, S::pair(1, -1), low);
        const Vector turned = S::times(S::multiply_subtract(high, S::pair(1, -1), low), factor);
        return {S::multiply_add(sum, scale, turned), S::multiply_subtract(sum, scale, turned) * S::pair(-1, 1)};
    }

    static void unfold_panel(Panel<Real> panel, Index half, Real scale, const Factor<Real>* factors, PanelWork work) {
        Prefetcher::Progress progress(work.prefetcher);
        for (Index point = 1; 2 * point <= half; ++point) {
            for (Index column = 0; column < work.vectors * S::reals; column += S::reals) {
                Real* low = panel.row(point) + column;
                Real* high = panel.row(half - point) + column;
                const Mirrored result = unfold(S::load(low), S::load(high), S::broadcast(scale), factors[point]);
                S::store(result.low, low);
                S::store(result.high, high);
            }
            progress.advance(2 * work.vectors);
        }
    }

    static void unfold_ends(Panel<Real> panel, Index half, Real scale, fft::Direction direction, Index vectors) {
        const Vector zero = S::broadcast(0);
        for (Index column = 0; column < vectors * S::reals; column += S::reals) {
            Real* low = panel.data + column;
            Real* high = panel.row(half) + column;
            const Vector first = S::real_twice(S::load(low));
            const Vector second =
                direction == fft::Direction::forward ? S::imaginary_twice(S::load(low)) : S::real_twice(S::load(high));
            const Vector sum = (first + second) * S::broadcast(scale);
            const Vector difference = (first - second) * S::broadcast(scale);
            if (direction == fft::Direction::forward) {
                S::store(S::blend(sum, zero), low);
                S::store(S::blend(difference, zero), high);
            } else {
                S::store(S::blend(sum, difference), low);
            }
        }
    }

    static HWY_INLINE Mirrored unfold_at(const Real* source, Index half, Real scale, const Real* factors, Index point) {
        const Vector high = S::reverse(S::load(source + 2 * (half - point - lanes + 1)));
        return unfold(S::load(source + 2 * point), high, S::broadcast(scale), S::load(factors + 2 * point));
    }

    static HWY_INLINE void store_at(const Mirrored& result, Real* target, Index half, Index point) {
        S::store(result.low, target + 2 * point);
        S::store(S::reverse(result.high), target + 2 * (half - point - lanes + 1));
    }

    static void unfold_row(const Real* source, Real* target, Index half, Real scale, const Real* factors, Index begin,
                           Index end, Prefetcher& prefetcher) {
        // The last vector may overlap the one before it, so it is read before anything is written.
        const Mirrored last = unfold_at(source, half, scale, factors, end - lanes);
        Prefetcher::Progress progress(prefetcher);
        for (Index point = begin; point < end - lanes; point += lanes) {
            store_at(unfold_at(source, half, scale, factors, point), target, half, point);
            progress.advance(2);
        }
        store_at(last, target, half, end - lanes);
    }

    static void multiply_panel(Panel<const Real> source, Panel<Real> target, Index rows, const Factor<Real>* factors,
                               PanelWork work) {
        Prefetcher::Progress progress(work.prefetcher);
        for (Index row = 0; row < rows; ++row) {
            for (Index column = 0; column < work.vectors * S::reals; column += S::reals) {
                S::store(S::times(S::load(source.row(row) + column), factors[row]), target.row(row) + column);
            }
            progress.advance(work.vectors);
        }
    }

    static void multiply_row(const Real* source, Real* target, Index points, const Real* factors,
                             Prefetcher& prefetcher) {
        const Index whole = points / lanes * S::reals;
        Prefetcher::Progress progress(prefetcher);
        for (Index position = 0; position < whole; position += S::reals) {
            S::store(S::times(S::load(source + position), S::load(factors + position)), target + position);
            progress.advance(1);
        }
        if (const Index rest = points % lanes; rest != 0) {
            const Vector product = S::times(S::load_first(source + whole, rest), S::load_first(factors + whole, rest));
            S::store_first(product, target + whole, rest);
        }
    }

    static Index widen_row(const Real* source, Real* target, Index points) {
        const std::array<Real, lanes> zeros{};
        const Index whole = points / lanes * lanes;
        for (Index point = 0; point < whole; point += lanes)
            S::store(S::load_parts(source + point, zeros.data()), target + 2 * point);
        return whole;
    }

    static Index narrow_row(const Real* source, Real* target, Index points) {
        std::array<Real, lanes> dropped;
        const Index whole = points / lanes * lanes;
        for (Index point = 0; point < whole; point += lanes)
            S::store_parts(S::load(source + 2 * point), target + point, dropped.data());
        return whole;
    }

    static HWY_INLINE void copy_row(const Real* source, Real* target, Index vectors) {
        for (Index column = 0; column < vectors * S::reals; column += S::reals) {
            S::store(S::load(source + column), target + column);
        }
    }

    static void pick_rows(Panel<const Real> source, std::span<const Index> rows, Panel<Real> target, PanelWork work) {
        Prefetcher::Progress progress(work.prefetcher);
        for (Index next = 0; const Index row : rows) {
            copy_row(source.row(row), target.row(next++), work.vectors);
            progress.advance(work.vectors);
        }
    }

    static void place_rows(Panel<const Real> source, std::span<const Index> rows, Panel<Real> target, PanelWork work) {
        Prefetcher::Progress progress(work.prefetcher);
        for (Index next = 0; const Index row : rows) {
            copy_row(source.row(next++), target.row(row), work.vectors);
            progress.advance(work.vectors);
        }
    }

    static void split_parts(Panel<Real> panel, Index pairs, PanelWork work) {
        for (Index row = 0; row < 2 * pairs; row += 2) {
            for (Index column = 0; column < work.vectors * S::reals; column += S::reals) {
                const Vector both = S::load(panel.row(row) + column);
                S::store(S::blend(both, S::broadcast(0)), panel.row(row) + column);
                S::store(S::blend(S::swap_parts(both), S::broadcast(0)), panel.row(row + 1) + column);
            }
        }
    }

    static void join_parts(Panel<Real> panel, Index pairs, PanelWork work) {
        for (Index row = 0; row < 2 * pairs; row += 2) {
            for (Index column = 0; column < work.vectors * S::reals; column += S::reals) {
                const Vector second = S::real_twice(S::load(panel.row(row + 1) + column));
                S::store(S::blend(S::load(panel.row(row) + column), second), panel.row(row) + column);
            }
        }
    }
};

std::tuple<PointKernels<float>, PointKernels<double>> both_point_kernels() {
    return {Points<float>::kernels(), Points<double>::kernels()};
}

}  // namespace
}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::detail::cpu {

HWY_EXPORT(both_point_kernels);

template <class Real>
PointKernels<Real> point_kernels() {
    return std::get<PointKernels<Real>>(HWY_DYNAMIC_DISPATCH(both_point_kernels)());
}

template PointKernels<float> point_kernels<float>();
template PointKernels<double> point_kernels<double>();

}  // namespace lamina::detail::cpu
#endif
