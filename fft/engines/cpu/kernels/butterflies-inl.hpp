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
constexpr int longest_kernel = HWY_TARGET == HWY_AVX2 ? 32 : registers;

template <class Real>
constexpr VectorUnit this_unit{.lanes = Simd<Real>::lanes,
                               .bytes = Simd<Real>::reals* Index{sizeof(Real)},
                               .registers = registers,
                               .largest_radix = largest_radix,
                               .longest_kernel = longest_kernel};

// Family::kernel<First, Second>() for the radix that is their product, or null if it is too large.
template <class Family, std::size_t Position = 0>
typename Family::Kernel find_kernel(Index radix) {
    if constexpr (Position < radices.size()) {
        constexpr Radix candidate = radices[Position];
        if constexpr (candidate.value() <= longest_kernel) {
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

// The arithmetic of complex numbers as they lie in memory. One code serves both directions: a quarter turn is a swap
// of the two parts and a product with signs, and that product is free wherever it joins an addition.
template <class R>
class Interleaved {
public:
    using Real = R;
    using S = Simd<Real>;
    using Vector = typename S::Vector;

    HWY_INLINE explicit Interleaved(Real sign) : signs_(S::pair(sign, -sign)) {}

    // Sets `sum` and `difference` to `base` plus and minus `offset` turned by a quarter.
    HWY_INLINE void cross(Vector base, Vector offset, Vector& sum, Vector& difference) const {
        const Vector swapped = S::swap_parts(offset);
        sum = S::multiply_add(swapped, signs_, base);
        difference = S::multiply_subtract(swapped, signs_, base);
    }
    HWY_INLINE Vector quarter_turned(Vector value) const { return S::swap_parts(value) * signs_; }
    HWY_INLINE Vector turned(Vector value, CirclePoint<Real> point) const {
        return S::multiply_add(S::swap_parts(value), signs_ * S::broadcast(point.sine), scaled(value, point.cosine));
    }

    static HWY_INLINE Vector scaled(Vector value, Real factor) { return value * S::broadcast(factor); }
    static HWY_INLINE Vector plus_scaled(Vector base, Vector value, Real factor) {
        return S::multiply_add(value, S::broadcast(factor), base);
    }
    static HWY_INLINE Vector minus_scaled(Vector base, Vector value, Real factor) {
        return S::multiply_subtract(value, S::broadcast(factor), base);
    }

private:
    Vector signs_;
};

// The same for twice as many numbers, with their real parts in one vector and their imaginary parts in another, and
// for the forward direction alone. Nothing is ever shuffled, but a butterfly takes twice the registers.
template <class R>
struct Split {
    using Real = R;
    using S = Simd<Real>;

    struct Vector {
        HWY_INLINE Vector() {}
        HWY_INLINE Vector(typename S::Vector reals, typename S::Vector imaginaries)
            : real(reals), imaginary(imaginaries) {}
        HWY_INLINE Vector operator+(Vector other) const { return {real + other.real, imaginary + other.imaginary}; }
        HWY_INLINE Vector operator-(Vector other) const { return {real - other.real, imaginary - other.imaginary}; }

        typename S::Vector real;
        typename S::Vector imaginary;
    };

    static HWY_INLINE Vector load(const Real* source) { return {S::load(source), S::load(source + S::reals)}; }
    static HWY_INLINE Vector times(Vector value, Vector factor) {
        return {S::multiply_subtract(value.imaginary, factor.imaginary, value.real * factor.real),
                S::multiply_add(value.imaginary, factor.real, value.real * factor.imaginary)};
    }

    static HWY_INLINE void cross(Vector base, Vector offset, Vector& sum, Vector& difference) {
        sum = {base.real + offset.imaginary, base.imaginary - offset.real};
        difference = {base.real - offset.imaginary, base.imaginary + offset.real};
    }
    static HWY_INLINE Vector quarter_turned(Vector value) { return {value.imaginary, S::broadcast(0) - value.real}; }
    static HWY_INLINE Vector turned(Vector value, CirclePoint<Real> point) {
        return times(value, {S::broadcast(point.cosine), S::broadcast(-point.sine)});
    }

    static HWY_INLINE Vector scaled(Vector value, Real factor) {
        return {value.real * S::broadcast(factor), value.imaginary * S::broadcast(factor)};
    }
    static HWY_INLINE Vector plus_scaled(Vector base, Vector value, Real factor) {
        return {S::multiply_add(value.real, S::broadcast(factor), base.real),
                S::multiply_add(value.imaginary, S::broadcast(factor), base.imaginary)};
    }
    static HWY_INLINE Vector minus_scaled(Vector base, Vector value, Real factor) {
        return {S::multiply_subtract(value.real, S::broadcast(factor), base.real),
                S::multiply_subtract(value.imaginary, S::broadcast(factor), base.imaginary)};
    }
};

// `Form` is Interleaved or Split.
template <class Form>
class Butterfly : public Form {
public:
    using Real = typename Form::Real;
    using Vector = typename Form::Vector;
    using Form::cross;

    HWY_INLINE explicit Butterfly(Form form) : Form(form) {}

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
        if (4 * power == Count) return this->quarter_turned(value);
        return this->turned(value, unit_circle<Real, Count>[power]);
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
        constexpr Real root_half = unit_circle<Real, 8>[1].cosine;
        Vector eighth;
        Vector minus_three_eighths;
        Vector unused;
        cross(odd[1], odd[1], eighth, unused);
        cross(odd[3], odd[3], unused, minus_three_eighths);
        points[0] = even[0] + odd[0];
        points[4] = even[0] - odd[0];
        points[1] = Form::plus_scaled(even[1], eighth, root_half);
        points[5] = Form::minus_scaled(even[1], eighth, root_half);
        cross(even[2], odd[2], points[2], points[6]);
        points[3] = Form::minus_scaled(even[3], minus_three_eighths, root_half);
        points[7] = Form::plus_scaled(even[3], minus_three_eighths, root_half);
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
            Vector cosines = Form::plus_scaled(first, sums[0], circle[output].cosine);
            Vector sines = Form::scaled(differences[0], circle[output].sine);
            LAMINA_UNROLL
            for (int input = 2; input <= half; ++input) {
                const CirclePoint<Real> point = circle[input * output % Count];
                cosines = Form::plus_scaled(cosines, sums[input - 1], point.cosine);
                sines = Form::plus_scaled(sines, differences[input - 1], point.sine);
            }
            cross(cosines, sines, points[output], points[Count - output]);
        }
    }
};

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

    LAMINA_INLINE void scale(Real factor) {
        if (factor == 1) return;
        LAMINA_UNROLL
        for (Vector& value : values) value = value * Simd<Real>::broadcast(factor);
    }

    Vector values[Count];
};

template <class Real>
struct InPanel {
    HWY_INLINE void begin_loads() { panel.pitch = opaque(panel.pitch); }
    HWY_INLINE auto load(int point) const { return Simd<Real>::load(panel.row(point)); }

    Panel<const Real> panel;
};

}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
