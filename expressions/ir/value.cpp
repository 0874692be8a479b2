// Appending instructions, and fusing products into the sums that use them.
#include "expressions/ir/value.hpp"

#include <optional>

namespace lamina::detail::expressions {
namespace {

Lane result_lane(Primitive primitive, Lane working_lane) {
    if (primitive >= Primitive::less && primitive <= Primitive::equal) return Lane::i32;
    if (primitive >= Primitive::to_i32 && primitive <= Primitive::to_f64) {
        return static_cast<Lane>(static_cast<int>(primitive) - static_cast<int>(Primitive::to_i32));
    }
    if (primitive == Primitive::bits_of_float) return Lane::i32;
    return primitive == Primitive::float_of_bits ? Lane::f32 : working_lane;
}

struct Factors {
    Value first;
    Value second;
};

std::optional<Factors> factors_of(Value value) {
    const Instruction& instruction = value.instruction();
    if (instruction.kind != Instruction::Kind::primitive || instruction.primitive != Primitive::multiply ||
        !is_floating(instruction.lane)) {
        return std::nullopt;
    }
    return Factors{{value.program, instruction.arguments[0]}, {value.program, instruction.arguments[1]}};
}

// The forms of one operator, by which of its sides are products.
struct Fusions {
    Primitive neither, left, right, both;
};

Value fused(const Fusions& fusions, Value left, Value right) {
    const auto on_left = factors_of(left);
    const auto on_right = factors_of(right);
    if (on_left && on_right) {
        return compute(fusions.both, {on_left->first, on_left->second, on_right->first, on_right->second});
    }
    if (on_left) return compute(fusions.left, {on_left->first, on_left->second, right});
    if (on_right) return compute(fusions.right, {on_right->first, on_right->second, left});
    return compute(fusions.neither, {left, right});
}

}  // namespace

Value append(Program& program, const Instruction& instruction) {
    program.instructions.push_back(instruction);
    return {&program, static_cast<int>(program.instructions.size()) - 1};
}

Value append_word(Program& program, Instruction::Kind kind, Word word) {
    return append(program, {.kind = kind, .lane = lane_of(word), .word = word});
}

Value compute(Primitive primitive, std::initializer_list<Value> arguments) {
    const Value first = *arguments.begin();
    Instruction instruction{.lane = result_lane(primitive, first.lane()), .primitive = primitive};
    for (const Value argument : arguments) instruction.arguments[instruction.arity++] = argument.position;
    return append(*first.program, instruction);
}

Value operator+(Value left, Value right) {
    using enum Primitive;
    return fused({add, multiply_add, multiply_add, add_products}, left, right);
}

Value operator-(Value left, Value right) {
    using enum Primitive;
    return fused({subtract, multiply_subtract, subtract_product, subtract_products}, left, right);
}

}  // namespace lamina::detail::expressions
