// Writing a program as ordinary arithmetic: each operator on a Value appends an instruction.
#pragma once

#include <initializer_list>

#include "expressions/ir/program.hpp"

namespace lamina::detail::expressions {

struct Value {
    Program* program = nullptr;
    int position = 0;

    const Instruction& instruction() const { return program->instructions[position]; }
    Lane lane() const { return instruction().lane; }
    // A number in the same lane.
    template <class Number>
    Value literal(Number number) const;
};

Value append(Program& program, const Instruction& instruction);
Value append_word(Program& program, Instruction::Kind kind, Word word);
Value compute(Primitive primitive, std::initializer_list<Value> arguments);

template <class Number>
Value Value::literal(Number number) const {
    return append_word(*program, Instruction::Kind::literal, word_in(lane(), number));
}

// Both sides are in one lane. A sum or a difference takes in the products that feed it, to save passes on the host.
Value operator+(Value left, Value right);
Value operator-(Value left, Value right);
inline Value operator*(Value left, Value right) { return compute(Primitive::multiply, {left, right}); }
inline Value operator/(Value left, Value right) { return compute(Primitive::divide, {left, right}); }
inline Value operator-(Value value) { return compute(Primitive::negate, {value}); }
inline Value operator<(Value left, Value right) { return compute(Primitive::less, {left, right}); }
inline Value operator<=(Value left, Value right) { return compute(Primitive::less_equal, {left, right}); }
inline Value operator&(Value left, Value right) { return compute(Primitive::bits_and, {left, right}); }
inline Value operator|(Value left, Value right) { return compute(Primitive::bits_or, {left, right}); }
inline Value operator^(Value left, Value right) { return compute(Primitive::bits_xor, {left, right}); }
inline Value operator!(Value condition) { return condition ^ condition.literal(1); }

inline Value is_equal(Value left, Value right) { return compute(Primitive::equal, {left, right}); }
inline Value is_zero(Value value) { return is_equal(value, value.literal(0)); }
inline Value select(Value condition, Value if_true, Value if_false) {
    return compute(Primitive::select, {if_true, if_false, condition});
}

// As C converts, so a real number must be in the range of an integer lane.
inline Value in_lane(Lane lane, Value value) {
    return value.lane() == lane ? value : compute(conversion_to(lane), {value});
}

}  // namespace lamina::detail::expressions
