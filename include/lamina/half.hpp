/// \file
/// Numbers of 16 bits, for storage. Arithmetic on them is done in `float`.
///
/// A conversion to one of them rounds once, to nearest even, and keeps subnormals and infinities. Every NaN becomes
/// the bits 0x7FFF. The host and every device give the same bits.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <lamina/detail/half.hpp>

namespace lamina {

/// IEEE 754's binary16, and NumPy's `float16`: 11 significant bits, up to 65504. `std::bit_cast` gives its bits.
class float16 {
public:
    /// Uninitialised, as a `float` is. `float16{}` is zero.
    float16() = default;
    /// The nearest to `value`.
    template <class T>
    requires std::is_arithmetic_v<T>
    constexpr float16(T value) : bits_(detail::float16_bits(detail::rounded_to_odd(value))) {}
    /// Exact.
    constexpr operator float() const { return detail::float16_value(bits_); }

private:
    std::uint16_t bits_;
};

/// The upper half of a `float`: 8 significant bits, and the same range.
class bfloat16 {
public:
    /// Uninitialised, as a `float` is. `bfloat16{}` is zero.
    bfloat16() = default;
    /// The nearest to `value`.
    template <class T>
    requires std::is_arithmetic_v<T>
    constexpr bfloat16(T value) : bits_(detail::bfloat16_bits(detail::rounded_to_odd(value))) {}
    /// Exact.
    constexpr operator float() const { return detail::bfloat16_value(bits_); }

private:
    std::uint16_t bits_;
};

/// A complex number of two float16, the real part first.
class complex32 {
public:
    /// The type of a part.
    using value_type = float16;

    /// Uninitialised. `complex32{}` is zero.
    complex32() = default;
    /// From its parts.
    constexpr complex32(float16 real_part, float16 imaginary_part) : real_(real_part), imaginary_(imaginary_part) {}
    /// A real number.
    template <class T>
    requires std::is_arithmetic_v<T> || std::same_as<T, float16>
    constexpr complex32(T value) : complex32(value, 0) {}
    /// The nearest to `value`.
    template <std::floating_point Real>
    constexpr complex32(const std::complex<Real>& value) : complex32(value.real(), value.imag()) {}
    /// Exact.
    constexpr operator std::complex<float>() const { return {real_, imaginary_}; }

    /// The real part.
    constexpr float16 real() const { return real_; }
    /// The imaginary part.
    constexpr float16 imag() const { return imaginary_; }

    /// Whether the values are equal, as for `std::complex`.
    friend constexpr bool operator==(complex32 left, complex32 right) {
        return float{left.real_} == float{right.real_} && float{left.imaginary_} == float{right.imaginary_};
    }

private:
    float16 real_;
    float16 imaginary_;
};

}  // namespace lamina
