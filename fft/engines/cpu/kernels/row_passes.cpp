// Passes along contiguous rows. They transpose in the registers, which saves a trip through a panel each way.
#include <tuple>

#include "core/support/simd_targets.hpp"
#include "fft/engines/cpu/kernels/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fft/engines/cpu/kernels/row_passes.cpp"
#include <hwy/foreach_target.h>

#include "fft/engines/cpu/kernels/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::cpu::HWY_NAMESPACE {
namespace {

// The points of a butterfly, as a source or a target that is not memory.
template <class Real, int Count>
struct InRegisters {
    using Vector = typename Simd<Real>::Vector;

    // GCC builds an implicit constructor for the baseline, and then cannot inline that of a NEON vector into it.
    HWY_INLINE InRegisters() {}

    HWY_INLINE void begin_loads() {}
    HWY_INLINE Vector load(int point) const { return values[point]; }

    template <std::size_t Group>
    LAMINA_INLINE void store(const Vector* group, const std::array<int, Group>& points) {
        LAMINA_UNROLL
        for (std::size_t index = 0; index < Group; ++index) values[points[index]] = group[index];
    }

    Vector values[Count];
};

template <class Real>
struct InPanel {
    HWY_INLINE void begin_loads() { panel.pitch = opaque(panel.pitch); }
    HWY_INLINE auto load(int point) const { return Simd<Real>::load(panel.row(point)); }

    Panel<const Real> panel;
};

template <class Real>
struct ShortRows {
    using Kernel = RowKernel<Real>;
    using S = Simd<Real>;
    using Vector = typename S::Vector;
    static constexpr int lanes = S::lanes;

    template <int First, int Second>
    static constexpr Kernel kernel() {
        return run<First, Second>;
    }

    template <int First, int Second>
    static void run(const RowPass<Real>& pass, Panel<const Real> source, Panel<Real> target, Index rows, Stores stores,
                    Prefetcher& prefetcher) {
        constexpr int length = First * Second;
        const Butterfly<Real> butterfly(pass.sign);
        const Real scale = pass.scale;
        for (Index row = 0; row < rows; row += lanes) {
            prefetcher.advance(length);
            InRegisters<Real, length> points;
            load<length>({source.row(row), opaque(source.pitch)}, points.values);
            butterfly.template composite<First, Second>(points, points);
            if (scale != 1) {
                LAMINA_UNROLL
                for (Vector& value : points.values) value = value * S::broadcast(scale);
            }
            store<length>(points.values, {target.row(row), opaque(target.pitch)}, stores);
        }
    }

    // The last square of a row overlaps the one before it, unless the row is shorter than a vector.
    template <int Length>
    static LAMINA_INLINE void load(Panel<const Real> rows, Vector* points) {
        constexpr int width = std::min(Length, lanes);
        LAMINA_UNROLL
        for (int next = 0; next < Length; next += lanes) {
            const int first = std::min(next, Length - width);
            Vector square[lanes];
            LAMINA_UNROLL
            for (int row = 0; row < lanes; ++row) {
                square[row] = width < lanes ? S::load_first(rows.row(row), width) : S::load(rows.row(row) + 2 * first);
            }
            S::transpose(square);
            LAMINA_UNROLL
            for (int point = 0; point < width; ++point) {
                if (first + point >= next) points[first + point] = square[point];
            }
        }
    }

    template <int Length>
    static LAMINA_INLINE void store(const Vector* points, Panel<Real> rows, Stores stores) {
        constexpr int width = std::min(Length, lanes);
        LAMINA_UNROLL
        for (int next = 0; next < Length; next += lanes) {
            const int first = std::min(next, Length - width);
            Vector square[lanes];
            LAMINA_UNROLL
            for (int point = 0; point < lanes; ++point) square[point] = points[first + point % width];
            S::transpose(square);
            if (Length % lanes == 0 && S::can_stream && stores == Stores::streaming) {
                LAMINA_UNROLL
                for (int row = 0; row < lanes; ++row) S::stream(square[row], rows.row(row) + 2 * first);
                continue;
            }
            LAMINA_UNROLL
            for (int row = 0; row < lanes; ++row) {
                if (width < lanes) S::store_first(square[row], rows.row(row), width);
                if (width == lanes) S::store(square[row], rows.row(row) + 2 * first);
            }
        }
    }
};

template <class Real>
struct Openings {
    using Kernel = RowKernel<Real>;
    using S = Simd<Real>;
    using Vector = typename S::Vector;
    static constexpr int lanes = S::lanes;

    template <int First, int Second>
    static constexpr Kernel kernel() {
        if constexpr (can_open(First * Second, lanes)) return run<First, Second>;
        return nullptr;
    }

    template <int First, int Second>
    static void run(const RowPass<Real>& pass, Panel<const Real> source, Panel<Real> target, Index rows,
                    Stores /*stores*/, Prefetcher& prefetcher) {
        constexpr int radix = First * Second;
        const Butterfly<Real> butterfly(pass.sign);
        const Index columns = pass.length / radix;
        for (Index row = 0; row < rows; ++row) {
            const Real* twiddles = pass.twiddles;
            for (Index next = 0; next < columns; next += lanes) {
                prefetcher.advance(radix);
                const Index column = opaque(std::min(next, columns - lanes));
                InPanel<Real> inputs{{source.row(row) + 2 * column, 2 * columns}};
                InRegisters<Real, radix> outputs;
                butterfly.template composite<First, Second>(inputs, outputs);
                Real* corner = target.row(row) + 2 * radix * column;
                LAMINA_UNROLL
                for (int point = 0; point < radix; point += lanes) {
                    Vector* square = outputs.values + point;
                    LAMINA_UNROLL
                    for (int lane = 0; lane < lanes; ++lane, twiddles += 2 * S::reals) {
                        const Vector crossed = S::swap_parts(square[lane]) * S::load(twiddles + S::reals);
                        square[lane] = S::multiply_add(square[lane], S::load(twiddles), crossed);
                    }
                    S::transpose(square);
                    LAMINA_UNROLL
                    for (int lane = 0; lane < lanes; ++lane)
                        S::store(square[lane], corner + 2 * (radix * lane + point));
                }
            }
        }
    }
};

std::tuple<RowKernel<float>, RowKernel<double>> both_short_rows(Index length) {
    return {find_kernel<ShortRows<float>>(length), find_kernel<ShortRows<double>>(length)};
}

std::tuple<RowKernel<float>, RowKernel<double>> both_openings(Index radix) {
    return {find_kernel<Openings<float>>(radix), find_kernel<Openings<double>>(radix)};
}

}  // namespace
}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::detail::cpu {

HWY_EXPORT(both_short_rows);
HWY_EXPORT(both_openings);

template <class Real>
RowKernel<Real> short_row_kernel(Index length) {
    return std::get<RowKernel<Real>>(HWY_DYNAMIC_DISPATCH(both_short_rows)(length));
}

template RowKernel<float> short_row_kernel<float>(Index);
template RowKernel<double> short_row_kernel<double>(Index);

template <class Real>
RowKernel<Real> opening_kernel(Index radix) {
    return std::get<RowKernel<Real>>(HWY_DYNAMIC_DISPATCH(both_openings)(radix));
}

template RowKernel<float> opening_kernel<float>(Index);
template RowKernel<double> opening_kernel<double>(Index);

}  // namespace lamina::detail::cpu
#endif
