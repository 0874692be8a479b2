// What each operation of an expression means, in terms of the primitives, for the host and the devices alike.
#pragma once

#include <optional>
#include <span>

#include "expressions/ir/value.hpp"

namespace lamina::detail::expressions {

// A number as values of a program. Only a complex one has an imaginary part, so a real one costs half as much.
struct Parts {
    Value real;
    std::optional<Value> imaginary = std::nullopt;

    Value imaginary_or_zero() const { return imaginary ? *imaginary : real.literal(0); }
};

// The arguments are in one lane, but for the condition of `where`.
Parts formula_of(Operation operation, std::span<const Parts> arguments);

// A power of two integers, which is whole unless the exponent is negative, however a device's pow() rounds.
Value whole_power(Value base, Value exponent);

// The square of an integer in a lane of 64 bits, or the largest number of that lane if it does not fit.
Value whole_square(Lane lane, Value x);

Parts in_lane(Lane lane, const Parts& number);
// The number as a store of that type takes it. A complex number is only ever cast to a complex type.
Parts cast_to(NumberType type, const Parts& number);
// What a load would give after that store, which rounds if the type has half precision.
Parts as_stored(NumberType type, const Parts& number);

}  // namespace lamina::detail::expressions
