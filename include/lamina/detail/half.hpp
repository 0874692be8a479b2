// Conversions between float and the bits of the 16-bit types. None depends on the rounding mode or on flushing to zero.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace lamina::detail {

// What every NaN becomes. They are the ones that NVIDIA's conversions give.
inline constexpr std::uint16_t half_nan_bits = 0x7FFF;
inline constexpr std::uint32_t float_nan_bits = 0x7FFF'FFFF;

// The value if a float holds it, and else the neighbour whose last bit is odd. That bit remembers that something was
// dropped, so rounding the result to fewer bits is the same as rounding the value itself.
template <class T>
constexpr float rounded_to_odd(T value) {
    if constexpr (std::is_same_v<T, float>) {
        return value;
    } else {
        const auto exact = static_cast<std::conditional_t<std::is_integral_v<T>, long double, T>>(value);
        const auto nearest = static_cast<float>(exact);
        if (!(nearest < exact || nearest > exact)) return nearest;
        const bool is_farther_out = (nearest > exact) == (exact > 0);
        return std::bit_cast<float>((std::bit_cast<std::uint32_t>(nearest) - (is_farther_out ? 1U : 0U)) | 1U);
    }
}

// bits / 2^shift, to nearest even.
constexpr std::uint32_t shifted_to_even(std::uint32_t bits, std::uint32_t shift) {
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1U)) >> shift;
}

constexpr std::uint16_t float16_bits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = bits & 0x7FFF'FFFFU;
    if (magnitude > 0x7F80'0000U) return half_nan_bits;
    const std::uint32_t exponent = magnitude >> 23;  // 127 more than the power of two
    std::uint32_t result = 0;
    if (exponent >= 127 + 16) {
        result = 0x7C00;
    } else if (exponent >= 127 - 14) {
        result = shifted_to_even(magnitude - ((127U - 15U) << 23), 13);
    } else if (exponent >= 127 - 25) {
        result = shifted_to_even((magnitude & 0x7F'FFFFU) | 0x80'0000U, 126 - exponent);
    }
    return static_cast<std::uint16_t>((bits >> 16 & 0x8000U) | result);
}

constexpr float float16_value(std::uint16_t bits) {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    if (magnitude > 0x7C00) return std::bit_cast<float>(float_nan_bits);
    std::uint32_t result = magnitude == 0x7C00 ? 0x7F80'0000U : (magnitude << 13) + ((127U - 15U) << 23);
    if (magnitude < 0x400) result = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    return std::bit_cast<float>((bits & 0x8000U) << 16 | result);
}

constexpr std::uint16_t bfloat16_bits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return (bits & 0x7FFF'FFFFU) > 0x7F80'0000U ? half_nan_bits : static_cast<std::uint16_t>(shifted_to_even(bits, 16));
}

constexpr float bfloat16_value(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

}  // namespace lamina::detail
