// Moves lines of any layout into the columns of a panel, and back.
#include <algorithm>

#include <tuple>

#include "core/support/simd_targets.hpp"
#include "fft/engines/cpu/kernels/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fft/engines/cpu/kernels/moves.cpp"
#include <hwy/foreach_target.h>

#include "fft/engines/cpu/kernels/transposes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::cpu::HWY_NAMESPACE {
namespace {

template <class Real>
class Moves {
public:
    static void gather(const Real* source, const Lines& lines, Index count, Panel<Real> target,
                       Prefetcher& prefetcher) {
        if (lines.are_adjacent()) return gather_adjacent(source, lines, count, target, prefetcher);
        if (lines.are_contiguous()) return T::gather(source, lines, count, target, prefetcher);
        const Index whole = lines.are_adjacent_reals() ? count / lanes * lanes : 0;
        Prefetcher::Progress progress(prefetcher);
        for (Index point = 0; point < lines.points; ++point) {
            const Real* real = source + point * lines.point_stride;
            const Real* imaginary = real + lines.imaginary_offset;
            Real* row = target.row(point);
            for (Index line = 0; line < whole; line += lanes) {
                S::store(S::load_parts(real + line, imaginary + line), row + 2 * line);
            }
            if (count % lanes != 0) S::store(S::broadcast(0), row + count / lanes * S::reals);
            for (Index line = whole; line < count; ++line) {
                row[2 * line] = real[line * lines.line_stride];
                row[2 * line + 1] = imaginary[line * lines.line_stride];
            }
            progress.advance(divide_up(count, lanes));
        }
    }

    static void scatter(Panel<const Real> source, Real* target, const Lines& lines, Index count,
                        PanelTwiddles<Real> twiddles, Stores stores, Prefetcher& prefetcher) {
        if (twiddles.coarse) return T::template scatter<2>(source, target, lines, count, twiddles, stores, prefetcher);
        if (twiddles.fine) return T::template scatter<1>(source, target, lines, count, twiddles, stores, prefetcher);
        if (lines.are_adjacent()) return scatter_adjacent(source, target, lines, count, stores, prefetcher);
        if (lines.are_contiguous()) return T::template scatter<0>(source, target, lines, count, {}, stores, prefetcher);
        const Index whole = lines.are_adjacent_reals() ? count / lanes * lanes : 0;
        Prefetcher::Progress progress(prefetcher);
        for (Index point = 0; point < lines.points; ++point) {
            Real* real = target + point * lines.point_stride;
            Real* imaginary = real + lines.imaginary_offset;
            const Real* row = source.row(point);
            for (Index line = 0; line < whole; line += lanes) {
                S::store_parts(S::load(row + 2 * line), real + line, imaginary + line);
            }
            for (Index line = whole; line < count; ++line) {
                real[line * lines.line_stride] = row[2 * line];
                imaginary[line * lines.line_stride] = row[2 * line + 1];
            }
            progress.advance(divide_up(count, lanes));
        }
    }

private:
    using S = Simd<Real>;
    using T = Transposes<Real>;
    static constexpr int lanes = S::lanes;

    static void gather_adjacent(const Real* source, Lines lines, Index count, Panel<Real> target,
                                Prefetcher& prefetcher) {
        const Index whole = count / lanes * S::reals;
        Prefetcher::Progress progress(prefetcher);
        for (Index point = 0; point < lines.points; ++point) {
            const Real* from = source + point * lines.point_stride;
            Real* to = target.row(point);
            for (Index column = 0; column < whole; column += S::reals) S::store(S::load(from + column), to + column);
            if (count % lanes != 0) S::store(S::load_first(from + whole, count % lanes), to + whole);
            progress.advance(count / lanes);
        }
    }

    static void scatter_adjacent(Panel<const Real> source, Real* target, Lines lines, Index count, Stores stores,
                                 Prefetcher& prefetcher) {
        const Index whole = count / lanes * S::reals;
        Prefetcher::Progress progress(prefetcher);
        for (Index point = 0; point < lines.points; ++point) {
            const Real* from = source.row(point);
            Real* to = target + point * lines.point_stride;
            for (Index column = 0; column < whole; column += S::reals)
                S::put(S::load(from + column), to + column, stores);
            if (count % lanes != 0) S::store_first(S::load(from + whole), to + whole, count % lanes);
            progress.advance(count / lanes);
        }
    }
};

std::tuple<MoveKernels<float>, MoveKernels<double>> both_move_kernels() {
    return {{Moves<float>::gather, Moves<float>::scatter}, {Moves<double>::gather, Moves<double>::scatter}};
}

}  // namespace
}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::detail::cpu {

HWY_EXPORT(both_move_kernels);

template <class Real>
MoveKernels<Real> move_kernels() {
    return std::get<MoveKernels<Real>>(HWY_DYNAMIC_DISPATCH(both_move_kernels)());
}

template MoveKernels<float> move_kernels<float>();
template MoveKernels<double> move_kernels<double>();

}  // namespace lamina::detail::cpu
#endif
