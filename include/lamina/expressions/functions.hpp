/// \file
/// Functions of arrays and expressions, element by element. They need no `lamina::`.
#pragma once

#include <lamina/expressions/expression.hpp>

namespace lamina {

namespace detail {

template <class T>
inline constexpr NumberKind part_domain = domain_of<T> == NumberKind::complex ? NumberKind::real : domain_of<T>;

template <class Left, class Right>
Expression<common_domain<Left, Right>()> extreme(Operation operation, const Left& left, const Right& right) {
    static_assert(common_domain<Left, Right>() != NumberKind::complex,
                  "complex numbers have no minimum or maximum: take abs(), real() or imag()");
    return formula<common_domain<Left, Right>()>(operation, left, right);
}

}  // namespace detail

/// `if_true` where `condition` holds, and `if_false` elsewhere. A NaN on the side not taken does no harm.
template <class Condition, class IfTrue, class IfFalse>
requires detail::Terms<Condition, IfTrue, IfFalse>
auto where(const Condition& condition, const IfTrue& if_true, const IfFalse& if_false) {
    static_assert(detail::domain_of<Condition> == NumberKind::boolean,
                  "where: the condition is an Array or an expression of bool");
    return detail::formula<detail::common_domain<IfTrue, IfFalse>()>(detail::Operation::where, condition, if_true,
                                                                     if_false);
}

/// The values as type `To`. A real number becomes an integer by dropping its fraction and stopping at the ends of the
/// range, and NaN becomes 0.
template <class To, class X>
requires detail::Terms<X>
auto cast(const X& x) {
    static_assert(detail::Number<To>,
                  "cast: the type is bool, an integer, float, double or std::complex, or half precision");
    static_assert(detail::domain_of<X> != NumberKind::complex || detail::domain_of<To> == NumberKind::complex,
                  "cast: the imaginary part would be lost; take real(), abs() or abs2()");
    return detail::Access::make<Expression<detail::domain_of<To>>>(
        detail::cast_node(detail::node_of(x), detail::number_type<To>()));
}

/// The complex conjugate. Other numbers stay as they are.
template <class X>
requires detail::Terms<X>
auto conj(const X& x) { return detail::formula<detail::domain_of<X>>(detail::Operation::conj, x); }

/// The real part.
template <class X>
requires detail::Terms<X>
auto real(const X& x) { return detail::formula<detail::part_domain<X>>(detail::Operation::real, x); }

/// The imaginary part.
template <class X>
requires detail::Terms<X>
auto imag(const X& x) { return detail::formula<detail::part_domain<X>>(detail::Operation::imag, x); }

/// The magnitude, with no overflow on the way.
template <class X>
requires detail::Terms<X>
auto abs(const X& x) { return detail::formula<detail::part_domain<X>>(detail::Operation::abs, x); }

/// The square of the magnitude. That of an integer has 64 bits, and stops at the end of their range; used as a real
/// number, it has no such limit.
template <class X>
requires detail::Terms<X>
auto abs2(const X& x) { return detail::formula<detail::part_domain<X>>(detail::Operation::abs2, x); }

/// The phase, from -pi to pi.
template <class X>
requires detail::Terms<X>
auto arg(const X& x) { return detail::formula<NumberKind::real>(detail::Operation::arg, x); }

/// The complex number of that magnitude and phase.
template <class Magnitude, class Phase>
requires detail::Terms<Magnitude, Phase>
auto polar(const Magnitude& magnitude, const Phase& phase) {
    static_assert(detail::common_domain<Magnitude, Phase>() != NumberKind::complex,
                  "polar: the magnitude and the phase are real");
    return detail::formula<NumberKind::complex>(detail::Operation::polar, magnitude, phase);
}

/// The same for two terms of one type, which `std::polar` would otherwise take.
template <class Both>
requires detail::Terms<Both>
auto polar(const Both& magnitude, const Both& phase) { return lamina::polar<Both, Both>(magnitude, phase); }

/// The principal square root. That of a negative real number is NaN.
template <class X>
requires detail::Terms<X>
auto sqrt(const X& x) {
    return detail::formula<detail::common_domain<X>(NumberKind::real)>(detail::Operation::sqrt, x);
}

/// The exponential.
template <class X>
requires detail::Terms<X>
auto exp(const X& x) { return detail::formula<detail::common_domain<X>(NumberKind::real)>(detail::Operation::exp, x); }

/// The principal natural logarithm. That of a negative real number is NaN.
template <class X>
requires detail::Terms<X>
auto log(const X& x) { return detail::formula<detail::common_domain<X>(NumberKind::real)>(detail::Operation::log, x); }

/// The sine.
template <class X>
requires detail::Terms<X>
auto sin(const X& x) { return detail::formula<detail::common_domain<X>(NumberKind::real)>(detail::Operation::sin, x); }

/// The cosine.
template <class X>
requires detail::Terms<X>
auto cos(const X& x) { return detail::formula<detail::common_domain<X>(NumberKind::real)>(detail::Operation::cos, x); }

/// The principal power. That of two integers is real.
template <class Base, class Exponent>
requires detail::Terms<Base, Exponent>
auto pow(const Base& base, const Exponent& exponent) {
    return detail::formula<detail::common_domain<Base, Exponent>(NumberKind::real)>(detail::Operation::pow, base,
                                                                                    exponent);
}

/// The smaller of each pair, or NaN if either is.
template <class Left, class Right>
requires detail::Terms<Left, Right>
auto minimum(const Left& left, const Right& right) { return detail::extreme(detail::Operation::minimum, left, right); }

/// The larger of each pair, or NaN if either is.
template <class Left, class Right>
requires detail::Terms<Left, Right>
auto maximum(const Left& left, const Right& right) { return detail::extreme(detail::Operation::maximum, left, right); }

/// `minimum(maximum(x, low), high)`.
template <class X, class Low, class High>
requires detail::Terms<X, Low, High>
auto clip(const X& x, const Low& low, const High& high) {
    return detail::extreme(detail::Operation::minimum, detail::extreme(detail::Operation::maximum, x, low), high);
}

/// The whole number at or below, in the same type.
template <class X>
requires detail::Terms<X>
auto floor(const X& x) {
    static_assert(detail::domain_of<X> != NumberKind::complex, "floor: take real() or imag() of a complex number");
    return detail::formula<detail::domain_of<X>>(detail::Operation::floor, x);
}

/// The whole number at or above, in the same type.
template <class X>
requires detail::Terms<X>
auto ceil(const X& x) {
    static_assert(detail::domain_of<X> != NumberKind::complex, "ceil: take real() or imag() of a complex number");
    return detail::formula<detail::domain_of<X>>(detail::Operation::ceil, x);
}

/// The nearest whole number, and the even one of a tie, in the same type. Of a complex number, that of each part.
template <class X>
requires detail::Terms<X>
auto round(const X& x) { return detail::formula<detail::domain_of<X>>(detail::Operation::round, x); }

/// The floor of the quotient. That of two integers is an exact integer, and 0 if the divisor is.
template <class Left, class Right>
requires detail::Terms<Left, Right>
auto floor_divide(const Left& left, const Right& right) {
    static_assert(detail::common_domain<Left, Right>() != NumberKind::complex,
                  "floor_divide: the numbers are not complex; use /");
    return detail::formula<detail::common_domain<Left, Right>(NumberKind::integer)>(detail::Operation::floor_divide,
                                                                                    left, right);
}

/// The principal logarithm to base 10. That of a negative real number is NaN.
template <class X>
requires detail::Terms<X>
auto log10(const X& x) {
    return detail::formula<detail::common_domain<X>(NumberKind::real)>(detail::Operation::log10, x);
}

/// The angle of the point (x, y), from -pi to pi.
template <class Y, class X>
requires detail::Terms<Y, X>
auto atan2(const Y& y, const X& x) {
    static_assert(detail::common_domain<Y, X>() != NumberKind::complex, "atan2: for a complex number use arg()");
    return detail::formula<NumberKind::real>(detail::Operation::atan2, y, x);
}

}  // namespace lamina
