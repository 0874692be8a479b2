// The types that expressions compute with, as values that the compiled core can switch on.
#pragma once

#include <bit>
#include <complex>
#include <cstdint>
#include <type_traits>

#include <lamina/half.hpp>

namespace lamina::detail {

// Each signed integer is followed by the unsigned one of its size. No array holds `position`: see Role::positions.
enum class NumberType : std::uint8_t {
    boolean,
    i8,
    u8,
    i16,
    u16,
    i32,
    u32,
    i64,
    u64,
    f32,
    f64,
    c64,
    c128,
    f16,
    bf16,
    c32,
    position
};

template <class T>
inline constexpr bool is_complex_number = false;
template <class Real>
inline constexpr bool is_complex_number<std::complex<Real>> = std::is_floating_point_v<Real>;
template <>
inline constexpr bool is_complex_number<complex32> = true;

template <class T>
concept Half = std::is_same_v<T, float16> || std::is_same_v<T, bfloat16> || std::is_same_v<T, complex32>;

template <class T>
concept Scalar = std::is_floating_point_v<T> || Half<T> || is_complex_number<T> ||
    (std::is_integral_v<T> && sizeof(T) <= 8);

// What an array in an expression may hold. No device has long double, and no other floating type is implemented.
template <class T>
concept Number =
    (Scalar<T> && std::is_integral_v<T>) || Half<T> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

template <class T>
constexpr NumberType number_type() {
    if constexpr (Half<T>) {
        return is_complex_number<T> ? NumberType::c32 : std::is_same_v<T, float16> ? NumberType::f16 : NumberType::bf16;
    } else if constexpr (is_complex_number<T>) {
        return sizeof(T) == 8 ? NumberType::c64 : NumberType::c128;
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? NumberType::f32 : NumberType::f64;
    } else if constexpr (std::is_same_v<T, bool>) {
        return NumberType::boolean;
    } else {
        return static_cast<NumberType>(1 + 2 * std::countr_zero(sizeof(T)) + (std::is_unsigned_v<T> ? 1 : 0));
    }
}

}  // namespace lamina::detail
