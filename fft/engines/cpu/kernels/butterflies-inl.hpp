// Transforms of a few vectors, held in registers.
#if defined(LAMINA_FFT_CPU_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_FFT_CPU_BUTTERFLIES_INL
#undef LAMINA_FFT_CPU_BUTTERFLIES_INL
#else
#define LAMINA_FFT_CPU_BUTTERFLIES_INL
#endif

#include <numeric>

#include "fft/engines/cpu/kernels/simd-inl.hpp"
#include "fft/engines/cpu/kernels/unit_circle.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::cpu::HWY_NAMESPACE {

constexpr int registers = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX3) ? 32 : 16;
// With AVX2, a few spills cost less than the pass that a larger radix saves.
constexpr int largest_radix = HWY_TARGET == HWY_AVX2 ? 25 : registers;

// Family::kernel<First, Second>() for the radix that is their product, or null if it is too large.
template <class Family, std::size_t Position = 0>
typename Family::Kernel find_kernel(Index radix) {
    if constexpr (Position < radices.size()) {
        constexpr Radix candidate = radices[Position];
        if constexpr (candidate.value() <= largest_radix) {
            if (radix == candidate.value()) return Family::template kernel<candidate.first, candidate.second>();
        }
        return find_kernel<Family, Position + 1>(radix);
    }
    return nullptr;
}

// Where a butterfly of First * Second points finds its inputs and puts its outputs. Coprime factors take the
// prime-factor order, which needs no twiddles between them.
template <int First, int Second>
struct PointOrder {
    static constexpr int radix = First * Second;
    static constexpr bool is_coprime = std::gcd(First, Second) == 1;

    static constexpr int input(int first, int second) {
        return (first * Second + second * (is_coprime ? First : 1)) % radix;
    }
    static constexpr auto outputs = [] {
        std::array<std::array<int, Second>, First> table{};
        for (int point = 0; point < radix; ++point)
            table[point % First][is_coprime ? point % Second : point / First] = point;
        return table;
    }();
};

// One code serves both directions: a quarter turn is a swap of the two parts and a product with signs, and that
// product is free wherever it joins an addition.
template <class Real>
class Butterfly {
public:
    using S = Simd<Real>;
    using Vector = typename S::Vector;

    HWY_INLINE explicit Butterfly(Real sign) : signs_(S::pair(sign, -sign)) {}

    // A transform of First * Second points. It takes each from `source.load(point)`, and hands groups of them to
    // `target.store(values, points)`, in the order that needs the fewest registers. All loads precede all stores.
    template <int First, int Second, class Source, class Target>
    LAMINA_INLINE void composite(Source& source, Target& target) const {
        using Order = PointOrder<First, Second>;
        Vector rows[First][Second];
        LAMINA_UNROLL
        for (int second = 0; second < Second; ++second) {
            Vector column[First];
            if (First > 1 || second == 0) source.begin_loads();
            LAMINA_UNROLL
            for (int first = 0; first < First; ++first) column[first] = source.load(Order::input(first, second));
            transform<First>(column);
            LAMINA_UNROLL
            for (int first = 0; first < First; ++first) {
                rows[first][second] = turn<Order::radix>(column[first], Order::is_coprime ? 0 : first * second);
            }
        }
        LAMINA_UNROLL
        for (int first = 0; first < First; ++first) {
            transform<Second>(rows[first]);
            target.store(rows[first], Order::outputs[first]);
        }
    }

    // Sets `sum` and `difference` to `base` plus and minus `offset` turned by a quarter.
    HWY_INLINE void cross(Vector base, Vector offset, Vector& sum, Vector& difference) const {
        const Vector swapped = S::swap_parts(offset);
        sum = S::multiply_add(swapped, signs_, base);
        difference = S::multiply_subtract(swapped, signs_, base);
    }

    static HWY_INLINE void two(Vector& first, Vector& second) {
        const Vector sum = first + second;
        second = first - second;
        first = sum;
    }

private:
    // `Count` is 1, 2, 4, 8 or odd.
    template <int Count>
    LAMINA_INLINE void transform(Vector* points) const {
        if constexpr (Count == 2) {
            two(points[0], points[1]);
        } else if constexpr (Count == 4) {
            four(points[0], points[1], points[2], points[3]);
        } else if constexpr (Count == 8) {
            eight(points);
        } else if constexpr (Count > 1) {
            odd<Count>(points);
        }
    }

    // Multiplies by a power of the `Count`th root of unity. The power is a constant once the caller is unrolled.
    template <int Count>
    LAMINA_INLINE Vector turn(Vector value, int power) const {
        if (power == 0) return value;
        if (4 * power == Count) return S::swap_parts(value) * signs_;
        const CirclePoint<Real> point = unit_circle<Real, Count>[power];
        return S::multiply_add(S::swap_parts(value), signs_ * S::broadcast(point.sine),
                               value * S::broadcast(point.cosine));
    }

    LAMINA_INLINE void four(Vector& first, Vector& second, Vector& third, Vector& fourth) const {
        const Vector even = first + third;
        const Vector odd = second + fourth;
        cross(first - third, second - fourth, second, fourth);
        first = even + odd;
        third = even - odd;
    }

    LAMINA_INLINE void eight(Vector* points) const {
        Vector even[] = {points[0], points[2], points[4], points[6]};
        Vector odd[] = {points[1], points[3], points[5], points[7]};
        transform<4>(even);
        transform<4>(odd);
        const Vector root_half = S::broadcast(unit_circle<Real, 8>[1].cosine);
        const Vector eighth = S::multiply_add(S::swap_parts(odd[1]), signs_, odd[1]);
        const Vector minus_three_eighths = S::multiply_subtract(S::swap_parts(odd[3]), signs_, odd[3]);
        points[0] = even[0] + odd[0];
        points[4] = even[0] - odd[0];
        points[1] = S::multiply_add(eighth, root_half, even[1]);
        points[5] = S::multiply_subtract(eighth, root_half, even[1]);
        cross(even[2], odd[2], points[2], points[6]);
        points[3] = S::multiply_subtract(minus_three_eighths, root_half, even[3]);
        points[7] = S::multiply_add(minus_three_eighths, root_half, even[3]);
    }

    // Points j and Count - j share a cosine and have opposite sines, as do the outputs.
    template <int Count>
    LAMINA_INLINE void odd(Vector* points) const {
        constexpr int half = Count / 2;
        constexpr const auto& circle = unit_circle<Real, Count>;
        const Vector first = points[0];
        Vector sums[half];
        Vector differences[half];
        LAMINA_UNROLL
        for (int input = 1; input <= half; ++input) {
            sums[input - 1] = points[input] + points[Count - input];
            differences[input - 1] = points[input] - points[Count - input];
            points[0] = points[0] + sums[input - 1];
        }
        LAMINA_UNROLL
        for (int output = 1; output <= half; ++output) {
            Vector cosines = S::multiply_add(sums[0], S::broadcast(circle[output].cosine), first);
            Vector sines = differences[0] * S::broadcast(circle[output].sine);
            LAMINA_UNROLL
            for (int input = 2; input <= half; ++input) {
                const CirclePoint<Real> point = circle[input * output % Count];
                cosines = S::multiply_add(sums[input - 1], S::broadcast(point.cosine), cosines);
                sines = S::multiply_add(differences[input - 1], S::broadcast(point.sine), sines);
            }
            cross(cosines, sines, points[output], points[Count - output]);
        }
    }

    Vector signs_;
};

}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
