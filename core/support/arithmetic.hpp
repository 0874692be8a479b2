// Integer rounding, and arithmetic that reports overflow.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>

namespace lamina::detail {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

// For a value that is not negative and a positive divisor.
template <std::integral I>
constexpr I divide_up(I value, std::type_identity_t<I> divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <std::integral I>
constexpr I round_up(I value, std::type_identity_t<I> multiple) {
    return divide_up(value, multiple) * multiple;
}

// Whether a positive number has no prime factor over `largest`.
template <std::integral I>
constexpr bool has_only_factors_up_to(std::type_identity_t<I> largest, I value) {
    for (I factor = 2; factor <= largest; ++factor) {
        while (value % factor == 0) value /= factor;
    }
    return value == 1;
}

template <std::integral I>
constexpr std::optional<I> checked_product(I left, std::type_identity_t<I> right) {
    I result{};
    if (__builtin_mul_overflow(left, right, &result)) return std::nullopt;
    return result;
}

template <std::integral I>
constexpr std::optional<I> checked_sum(I left, std::type_identity_t<I> right) {
    I result{};
    if (__builtin_add_overflow(left, right, &result)) return std::nullopt;
    return result;
}

}  // namespace lamina::detail
