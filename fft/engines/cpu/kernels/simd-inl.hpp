// Vectors of interleaved complex numbers, over Highway.
//
// Like every -inl header, this is included once for each instruction set, so it has Highway's toggling guard.
#if defined(LAMINA_FFT_CPU_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_FFT_CPU_SIMD_INL
#undef LAMINA_FFT_CPU_SIMD_INL
#else
#define LAMINA_FFT_CPU_SIMD_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "fft/engines/cpu/kernels/kernels.hpp"

// Unrolling is what keeps a butterfly in registers. Under a sanitizer it would only multiply the code to instrument.
#ifndef LAMINA_UNROLL
#if HWY_IS_ASAN || HWY_IS_TSAN
#define LAMINA_UNROLL
#define LAMINA_INLINE inline
#else
#define LAMINA_UNROLL _Pragma("GCC unroll 32")
#define LAMINA_INLINE HWY_INLINE
#endif
#endif

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Returns its argument, but hides the value from the compiler. Otherwise the compiler computes every address of a
// butterfly ahead of time, and spills them.
template <class Word>
HWY_INLINE Word opaque(Word value) {
    asm volatile("" : "+r"(value));
    return value;
}

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || !HWY_HAVE_FLOAT64

// One complex number, for targets whose vectors cannot hold one or have no fixed size.
template <class Real>
struct Primitives {
    struct Vector {
        Real even;
        Real odd;
        Vector operator+(Vector other) const { return {even + other.even, odd + other.odd}; }
        Vector operator-(Vector other) const { return {even - other.even, odd - other.odd}; }
        Vector operator*(Vector other) const { return {even * other.even, odd * other.odd}; }
    };
    static constexpr int lanes = 1;

    static Vector load(const Real* source) { return {source[0], source[1]}; }
    static Vector load_first(const Real* source, Index /*count*/) { return load(source); }
    static Vector load_parts(const Real* real, const Real* imaginary) { return {*real, *imaginary}; }
    static Vector broadcast(Real value) { return {value, value}; }
    static Vector broadcast_pair(const Real* pair) { return load(pair); }
    static void store(Vector value, Real* target) { store_parts(value, target, target + 1); }
    static void stream(Vector value, Real* target) { store(value, target); }
    static void store_first(Vector value, Real* target, Index /*count*/) { store(value, target); }
    static void store_parts(Vector value, Real* real, Real* imaginary) {
        *real = value.even;
        *imaginary = value.odd;
    }

    static Vector multiply_add(Vector left, Vector right, Vector sum) { return sum + left * right; }
    static Vector multiply_subtract(Vector left, Vector right, Vector sum) { return sum - left * right; }
    static Vector swap_parts(Vector value) { return {value.odd, value.even}; }
    static Vector real_twice(Vector value) { return {value.even, value.even}; }
    static Vector imaginary_twice(Vector value) { return {value.odd, value.odd}; }
    static Vector blend(Vector real, Vector imaginary) { return {real.even, imaginary.odd}; }
    static Vector reverse(Vector value) { return value; }
    static Vector zip_lower(Vector first, Vector second) { return {first.even, second.even}; }
    static Vector zip_upper(Vector first, Vector second) { return {first.odd, second.odd}; }
    static void transpose(Vector* /*rows*/) {}
};

#else

template <class Real>
struct Primitives {
    using Tag = hn::ScalableTag<Real>;
    using Vector = hn::Vec<Tag>;
    static constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag()) / 2);

    static HWY_INLINE Vector load(const Real* source) {
        Vector value = hn::LoadU(Tag(), source);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && HWY_COMPILER_GCC_ACTUAL
        // Keeps the vector in a register. GCC would load it again for each use, and loads limit these kernels.
        asm("" : "+v"(value.raw));
#endif
        return value;
    }
    static HWY_INLINE Vector broadcast(Real value) { return hn::Set(Tag(), value); }
    static HWY_INLINE void store(Vector value, Real* target) { hn::StoreU(value, Tag(), target); }
    static HWY_INLINE void stream(Vector value, Real* target) { hn::Stream(value, Tag(), target); }

    // Reads `count` complex numbers and no byte beyond them. The other lanes are zero.
    static HWY_INLINE Vector load_first(const Real* source, Index count) {
#if HWY_MEM_OPS_MIGHT_FAULT
        return load_by_halves(Tag(), source, 2 * count);
#else
        return hn::MaskedLoad(hn::FirstN(Tag(), 2 * count), Tag(), source);
#endif
    }

    // Writes no byte beyond `count` complex numbers, which a blended store does on some targets.
    static HWY_INLINE void store_first(Vector value, Real* target, Index count) {
#if HWY_MEM_OPS_MIGHT_FAULT
        store_by_halves(value, Tag(), target, 2 * count);
#else
        hn::BlendedStore(value, hn::FirstN(Tag(), 2 * count), Tag(), target);
#endif
    }

    static HWY_INLINE Vector load_parts(const Real* real, const Real* imaginary) {
        const hn::Half<Tag> half;
        const Vector both = hn::Combine(Tag(), hn::LoadU(half, imaginary), hn::LoadU(half, real));
        return hn::TableLookupLanes(both, hn::SetTableIndices(Tag(), interleaving.data()));
    }

    static HWY_INLINE void store_parts(Vector value, Real* real, Real* imaginary) {
        const hn::Half<Tag> half;
        hn::StoreU(hn::LowerHalf(half, hn::ConcatEven(Tag(), value, value)), half, real);
        hn::StoreU(hn::LowerHalf(half, hn::ConcatOdd(Tag(), value, value)), half, imaginary);
    }

    static HWY_INLINE Vector broadcast_pair(const Real* pair) {
        if constexpr (is_single) {
            double bits = 0;
            hwy::CopyBytes<sizeof bits>(pair, &bits);
            return hn::BitCast(Tag(), hn::Set(WideTag(), bits));
        } else {
            return hn::LoadDup128(Tag(), pair);
        }
    }

    static HWY_INLINE Vector multiply_add(Vector left, Vector right, Vector sum) {
        return hn::MulAdd(left, right, sum);
    }
    // sum - left * right
    static HWY_INLINE Vector multiply_subtract(Vector left, Vector right, Vector sum) {
        return hn::NegMulAdd(left, right, sum);
    }
    static HWY_INLINE Vector swap_parts(Vector value) {
        if constexpr (is_single) {
            return hn::Shuffle2301(value);
        } else {
            return hn::Shuffle01(value);
        }
    }
    static HWY_INLINE Vector real_twice(Vector value) { return hn::DupEven(value); }
    static HWY_INLINE Vector imaginary_twice(Vector value) { return hn::DupOdd(value); }
    static HWY_INLINE Vector blend(Vector real, Vector imaginary) { return hn::OddEven(imaginary, real); }

    // Reals from the two vectors in turn, out of the lower or the upper half of each 16 bytes.
    static HWY_INLINE Vector zip_lower(Vector first, Vector second) {
        return hn::InterleaveLower(Tag(), first, second);
    }
    static HWY_INLINE Vector zip_upper(Vector first, Vector second) {
        return hn::InterleaveUpper(Tag(), first, second);
    }

    static HWY_INLINE Vector reverse(Vector value) {
        if constexpr (is_single) {
            return hn::BitCast(Tag(), hn::Reverse(WideTag(), hn::BitCast(WideTag(), value)));
        } else {
            return hn::ReverseBlocks(Tag(), value);
        }
    }

    // Transposes a square of complex numbers, by exchanging ever smaller corners of it.
    template <int Distance = lanes / 2>
    static LAMINA_INLINE void transpose(Vector* rows) {
        if constexpr (Distance > 0) {
            LAMINA_UNROLL
            for (int row = 0; row < lanes; ++row) {
                if ((row & Distance) == 0) exchange<Distance>(rows[row], rows[row + Distance]);
            }
            transpose<Distance / 2>(rows);
        }
    }

private:
    using WideTag = hn::Repartition<double, Tag>;
    static constexpr bool is_single = sizeof(Real) == sizeof(float);
    static constexpr auto interleaving = [] {
        std::array<hwy::MakeSigned<Real>, 2 * lanes> indices{};
        for (int index = 0; index < 2 * lanes; ++index) indices[index] = index / 2 + index % 2 * lanes;
        return indices;
    }();

    // For targets whose masked loads and stores may fault. `reals` is even, and not zero.
    template <class Part>
    static HWY_INLINE hn::Vec<Part> load_by_halves(Part part, const Real* source, Index reals) {
        constexpr auto half_reals = static_cast<Index>(hn::MaxLanes(Part()) / 2);
        if constexpr (half_reals > 1) {
            const hn::Half<Part> half;
            if (reals <= half_reals) return hn::ZeroExtendVector(part, load_by_halves(half, source, reals));
            if (reals < 2 * half_reals) {
                return hn::Combine(part, load_by_halves(half, source + half_reals, reals - half_reals),
                                   hn::LoadU(half, source));
            }
        }
        return hn::LoadU(part, source);
    }

    template <class Part>
    static HWY_INLINE void store_by_halves(hn::Vec<Part> value, Part part, Real* target, Index reals) {
        constexpr auto half_reals = static_cast<Index>(hn::MaxLanes(Part()) / 2);
        if constexpr (half_reals > 1) {
            if (reals < 2 * half_reals) {
                const hn::Half<Part> half;
                store_by_halves(hn::LowerHalf(half, value), half, target, reals);
                if (reals > half_reals)
                    store_by_halves(hn::UpperHalf(half, value), half, target + half_reals, reals - half_reals);
                return;
            }
        }
        hn::StoreU(value, part, target);
    }

    // Swaps the odd groups of `Width` complex numbers in `upper` with the even groups in `lower`.
    template <int Width>
    static HWY_INLINE void exchange(Vector& upper, Vector& lower) {
        const auto first = hn::BitCast(WideTag(), upper);
        const auto second = hn::BitCast(WideTag(), lower);
        if constexpr (is_single && Width == 1) {
            upper = hn::BitCast(Tag(), hn::InterleaveLower(WideTag(), first, second));
            lower = hn::BitCast(Tag(), hn::InterleaveUpper(WideTag(), first, second));
        } else if constexpr (2 * Width == lanes) {
            upper = hn::BitCast(Tag(), hn::ConcatLowerLower(WideTag(), second, first));
            lower = hn::BitCast(Tag(), hn::ConcatUpperUpper(WideTag(), second, first));
        } else {
            const auto moving = hn::SwapAdjacentBlocks(hn::OddEvenBlocks(first, second));
            upper = hn::BitCast(Tag(), hn::OddEvenBlocks(moving, first));
            lower = hn::BitCast(Tag(), hn::OddEvenBlocks(second, moving));
        }
    }
};

#endif

template <class Real>
struct Simd : Primitives<Real> {
    using Base = Primitives<Real>;
    using Vector = typename Base::Vector;
    static constexpr Index reals = 2 * Base::lanes;
    static constexpr bool can_stream = 2 * sizeof(Vector) >= cache_line_bytes;

    static HWY_INLINE void put(Vector value, Real* target, Stores stores) {
        if (can_stream && stores == Stores::streaming) {
            Base::stream(value, target);
        } else {
            Base::store(value, target);
        }
    }

    static HWY_INLINE Vector pair(Real real, Real imaginary) {
        return Base::blend(Base::broadcast(real), Base::broadcast(imaginary));
    }

    static HWY_INLINE Vector times(Vector value, const Factor<Real>& factor) {
        const Vector crossed = Base::swap_parts(value) * Base::broadcast_pair(factor.imaginary.data());
        return Base::multiply_add(value, Base::broadcast(factor.real[0]), crossed);
    }

    // The complex product, lane by lane.
    static HWY_INLINE Vector times(Vector value, Vector factors) {
        const Vector crossed = Base::swap_parts(value) * (Base::imaginary_twice(factors) * pair(-1, 1));
        return Base::multiply_add(value, Base::real_twice(factors), crossed);
    }
};

}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
