// Real and complex arithmetic, and conversions, composed of the primitives.
#include "expressions/ir/formulas.hpp"

#include <cmath>
#include <numbers>

namespace lamina::detail::expressions {
namespace {

template <class Function>
Parts each_part(const Parts& z, const Function& function) {
    return z.imaginary ? Parts{function(z.real), function(*z.imaginary)} : Parts{function(z.real)};
}

Value magnitude(Value x) {
    return is_floating(x.lane()) ? compute(Primitive::magnitude, {x}) : select(x < x.literal(0), -x, x);
}
Value copy_sign(Value x, Value sign) { return compute(Primitive::copy_sign, {x, sign}); }
Value sine(Value x) { return compute(Primitive::sin, {x}); }
Value cosine(Value x) { return compute(Primitive::cos, {x}); }
Value exponential(Value x) { return compute(Primitive::exp, {x}); }
Value logarithm(Value x) { return compute(Primitive::log, {x}); }
// A product that is zero if `x` is, even where `factor` is infinite.
Value scaled(Value x, Value factor) { return select(is_zero(x), x, x * factor); }

Value magnitude(const Parts& z) {
    return z.imaginary ? compute(Primitive::hypot, {z.real, *z.imaginary}) : magnitude(z.real);
}

Value phase(const Parts& z) { return compute(Primitive::atan2, {z.imaginary_or_zero(), z.real}); }

Parts from_polar(Value radius, Value angle) { return {radius * cosine(angle), radius * sine(angle)}; }

Parts chosen(Value condition, const Parts& if_true, const Parts& if_false) {
    Parts result{select(condition, if_true.real, if_false.real)};
    if (if_true.imaginary || if_false.imaginary) {
        result.imaginary = select(condition, if_true.imaginary_or_zero(), if_false.imaginary_or_zero());
    }
    return result;
}

Parts conjugate(const Parts& z) { return z.imaginary ? Parts{z.real, -*z.imaginary} : z; }

// A real term has an imaginary part of +0, as in NumPy. That puts 1 - z on the upper side of a branch cut.
Parts plus(const Parts& z, const Parts& w) {
    if (!z.imaginary && !w.imaginary) return {z.real + w.real};
    return {z.real + w.real, z.imaginary_or_zero() + w.imaginary_or_zero()};
}

Parts minus(const Parts& z, const Parts& w) {
    if (!w.imaginary) return {z.real - w.real, z.imaginary};
    return {z.real - w.real, z.imaginary_or_zero() - *w.imaginary};
}

Parts times(const Parts& z, const Parts& w) {
    if (z.imaginary && w.imaginary) {
        return {z.real * w.real - *z.imaginary * *w.imaginary, z.real * *w.imaginary + *z.imaginary * w.real};
    }
    if (z.imaginary) return {z.real * w.real, *z.imaginary * w.real};
    if (w.imaginary) return {z.real * w.real, z.real * *w.imaginary};
    return {z.real * w.real};
}

Parts quotient(const Parts& z, const Parts& w) {
    if (!w.imaginary) return z.imaginary ? Parts{z.real / w.real, *z.imaginary / w.real} : Parts{z.real / w.real};

    // Smith's method, which never squares the divisor and so does not overflow.
    const Value is_flat = magnitude(*w.imaginary) <= magnitude(w.real);
    const Value larger = select(is_flat, w.real, *w.imaginary);
    const Value smaller = select(is_flat, *w.imaginary, w.real);
    const Value ratio = select(is_zero(smaller), smaller, smaller / larger);
    const Value denominator = larger + smaller * ratio;
    const Value first = select(is_flat, z.real, z.imaginary_or_zero());
    const Value second = select(is_flat, z.imaginary_or_zero(), z.real);
    const Value cross = (second - first * ratio) / denominator;
    return {(first + second * ratio) / denominator, select(is_flat, cross, -cross)};
}

Value are_equal(const Parts& z, const Parts& w) {
    const Value reals = is_equal(z.real, w.real);
    return z.imaginary || w.imaginary ? reals & is_equal(z.imaginary_or_zero(), w.imaginary_or_zero()) : reals;
}

Parts square_root(const Parts& z) {
    if (!z.imaginary) return {compute(Primitive::sqrt, {z.real})};
    // The larger part comes from a sum of positive terms and the smaller from a quotient, so neither cancels.
    const Value half = z.real.literal(0.5);
    const Value is_large = half < magnitude(z.real);  // and then the sum could overflow
    const Parts shrunk = times(z, {select(is_large, half.literal(0.125), half)});
    const Value larger = compute(Primitive::sqrt, {magnitude(shrunk.real) + magnitude(shrunk)}) *
                         select(is_large, half.literal(2), half.literal(1));
    const Value smaller = select(is_zero(larger), larger, half * magnitude(*z.imaginary) / larger);
    const Value is_left = z.real < z.real.literal(0);
    return {select(is_left, smaller, larger), copy_sign(select(is_left, larger, smaller), *z.imaginary)};
}

Parts exponential(const Parts& z) {
    const Value radius = exponential(z.real);
    if (!z.imaginary) return {radius};
    return {radius * cosine(*z.imaginary), scaled(sine(*z.imaginary), radius)};
}

// log(1 + x). The quotient undoes the rounding of the sum.
Value logarithm_of_one_plus(Value x) {
    const Value one = x.literal(1);
    const Value sum = one + x;
    return select(is_equal(sum, one), x, logarithm(sum) * (x / (sum - one)));
}

Parts logarithm(const Parts& z) {
    if (!z.imaginary) return {logarithm(z.real)};
    const Value one = z.real.literal(1);
    const Value half = z.real.literal(0.5);
    // Near the unit circle the magnitude would round away what matters, and far outside it may overflow.
    const Value excess = (z.real - one) * (z.real + one) + *z.imaginary * *z.imaginary;
    const Value is_large = one < excess;
    const Value far = logarithm(magnitude(times(z, {select(is_large, half, one)}))) +
                      select(is_large, one.literal(std::numbers::ln2), one.literal(0));
    return {select(magnitude(excess) < half, half * logarithm_of_one_plus(excess), far), phase(z)};
}

Parts power(const Parts& z, const Parts& w) {
    if (!z.imaginary && !w.imaginary) return {compute(Primitive::pow, {z.real, w.real})};
    const Value length = magnitude(z);
    const Value turn = phase(z);
    Value radius = compute(Primitive::pow, {length, w.real});
    Value angle = w.real * turn;
    if (w.imaginary) {
        radius = radius * exponential(-*w.imaginary * turn);
        angle = angle + select(is_zero(length), length, *w.imaginary * logarithm(length));
    }
    return chosen(are_equal(w, {w.real.literal(2)}), times(z, z), from_polar(radius, angle));
}

// The sine or the cosine of x + iy, from its value and its slope at x.
Parts off_the_real_axis(const Parts& z, Value value, Value slope) {
    if (!z.imaginary) return {value};
    return {scaled(value, compute(Primitive::cosh, {*z.imaginary})),
            scaled(slope, compute(Primitive::sinh, {*z.imaginary}))};
}

Value wrapped(const NumberTraits& target, Value integer) {
    const Value value = in_lane(target.lane, integer);
    if (target.part == type_of(target.lane)) return value;
    const Index range = Index{1} << (8 * target.part_size);
    const Value low_bits = value & value.literal(range - 1);
    return target.is_signed ? (low_bits ^ value.literal(range / 2)) - value.literal(range / 2) : low_bits;
}

// C leaves a conversion that is out of range undefined, and devices differ, so none is ever made.
Value saturated(const NumberTraits& target, Value x) {
    const int bits = static_cast<int>(8 * target.part_size) - (target.is_signed ? 1 : 0);
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - bits);
    const Value above = x.literal(std::ldexp(1.0, bits));
    const Value lowest = x.literal(target.is_signed ? -std::ldexp(1.0, bits) : 0.0);
    const Value raised = compute(Primitive::maximum, {x, lowest});
    const Value integer = in_lane(target.lane, select(raised < above, raised, x.literal(0)));
    return select(above <= x, integer.literal(highest), integer);
}

// As detail::rounded_to_odd: a float that rounds to 16 bits as the double itself would.
Value double_rounded_to_odd(Value x) {
    const Value nearest = in_lane(Lane::f32, x);
    const Value back = magnitude(in_lane(Lane::f64, nearest));
    const Value is_farther_out = magnitude(x) < back;
    const Value is_inexact = is_farther_out | (back < magnitude(x));
    const Value bits = compute(Primitive::bits_of_float, {nearest});
    return compute(Primitive::float_of_bits, {(bits - is_farther_out) | is_inexact});
}

// The same for an integer. It keeps from 10 to 24 bits, of which the last says whether any below it was set.
Value integer_rounded_to_odd(Value integer) {
    const Value size = magnitude(in_lane(Lane::f32, integer));
    Value dropped = integer.literal(0);
    for (int bits = 14; bits <= (integer.lane() == Lane::i32 ? 14 : 42); bits += 14) {
        dropped =
            select(size < size.literal(std::ldexp(1.0, bits + 10)), dropped, integer.literal((Index{1} << bits) - 1));
    }
    // Adding the mask carries into the last bit that is kept, unless all the bits under the mask are 0.
    return in_lane(Lane::f32, (integer | ((integer & dropped) + dropped)) & (dropped ^ integer.literal(-1)));
}

Value ready_for_half(NumberType part, Value x) {
    if (x.lane() == Lane::f64) return double_rounded_to_odd(x);
    // An integer that a float does not hold is infinite as a float16.
    return is_floating(x.lane()) || part == NumberType::f16 ? in_lane(Lane::f32, x) : integer_rounded_to_odd(x);
}

}  // namespace

Parts formula_of(Operation operation, std::span<const Parts> arguments) {
    const Parts& z = arguments.front();
    const Parts& w = arguments.back();
    // clang-format off
    switch (operation) {
        case Operation::add:         return plus(z, w);
        case Operation::subtract:    return minus(z, w);
        case Operation::multiply:    return times(z, w);
        case Operation::divide:      return quotient(z, w);
        case Operation::negate:      return {-z.real, conjugate(z).imaginary};
        case Operation::less:        return {z.real < w.real};
        case Operation::less_equal:  return {z.real <= w.real};
        case Operation::equal:       return {are_equal(z, w)};
        case Operation::logical_and: return {z.real & w.real};
        case Operation::logical_or:  return {z.real | w.real};
        case Operation::logical_not: return {!z.real};
        case Operation::where:       return chosen(z.real, arguments[1], w);
        case Operation::widen:       return z;
        case Operation::conj:        return conjugate(z);
        case Operation::real:        return {z.real};
        case Operation::imag:        return {z.imaginary_or_zero()};
        case Operation::abs:         return {magnitude(z)};
        case Operation::abs2:        return {z.imaginary ? z.real * z.real + *z.imaginary * *z.imaginary : z.real * z.real};
        case Operation::arg:         return {phase(z)};
        case Operation::polar:       return from_polar(z.real, w.real);
        case Operation::sqrt:        return square_root(z);
        case Operation::exp:         return exponential(z);
        case Operation::log:         return logarithm(z);
        case Operation::pow:         return power(z, w);
        case Operation::sin:         return off_the_real_axis(z, sine(z.real), cosine(z.real));
        case Operation::cos:         return off_the_real_axis(z, cosine(z.real), -sine(z.real));
        case Operation::minimum:     return {compute(Primitive::minimum, {z.real, w.real})};
        case Operation::maximum:     break;
    }
    // clang-format on
    return {compute(Primitive::maximum, {z.real, w.real})};
}

Value whole_power(Value base, Value exponent) {
    const Value result = compute(Primitive::pow, {base, exponent});
    return select(exponent < exponent.literal(0), result, compute(Primitive::round, {result}));
}

Parts in_lane(Lane lane, const Parts& number) {
    return each_part(number, [&](Value x) { return in_lane(lane, x); });
}

Parts cast_to(NumberType type, const Parts& number) {
    const NumberTraits& target = traits_of(type);
    if (target.domain == NumberKind::boolean) return {!is_zero(number.real)};
    if (target.domain == NumberKind::integer) {
        return {is_floating(number.real.lane()) ? saturated(target, number.real) : wrapped(target, number.real)};
    }
    const auto convert = [&](Value x) {
        return is_half(type) ? ready_for_half(target.part, x) : in_lane(target.lane, x);
    };
    const Parts converted = each_part(number, convert);
    return target.domain == NumberKind::complex ? Parts{converted.real, converted.imaginary_or_zero()} : converted;
}

Parts as_stored(NumberType type, const Parts& number) {
    if (!is_half(type)) return number;
    const Primitive rounding = type == NumberType::bf16 ? Primitive::round_to_bfloat16 : Primitive::round_to_float16;
    return each_part(number, [&](Value x) { return compute(rounding, {x}); });
}

}  // namespace lamina::detail::expressions
