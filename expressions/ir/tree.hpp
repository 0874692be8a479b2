// The nodes of an expression, as the user wrote it.
#pragma once

#include <array>
#include <complex>
#include <string_view>
#include <variant>

#include "expressions/ir/numbers.hpp"

namespace lamina::detail {

struct Node {
    struct Integer {
        std::uint64_t bits;
    };
    struct Floating {
        std::complex<double> value;
    };
    struct Cast {
        NumberType type;
    };

    std::variant<TypedView, Integer, Floating, Cast, Operation> what;
    NumberKind domain;
    // The lane that its arrays and casts call for. If that is not floating though the domain is, the precision is
    // open, and is taken from the node's user. That is how a double scalar leaves a float array's work in float.
    expressions::Lane lane;
    std::array<SharedNode, 3> arguments = {};  // null after the last
    bool may_be_negative = false;
    bool has_array = false;
    int depth = 1;
};

namespace expressions {

// The lane that holds the values of all the arguments. A u64 beside a negative number is read as an i64.
Lane common_lane(const Node& operation);

// The shape that the arrays broadcast to. Throws InvalidArgument if there is none, or a handle is empty.
Shape checked_shape(std::string_view operation, const SharedNode& expression);

}  // namespace expressions
}  // namespace lamina::detail
