// Questions about a program, and dropping its dead steps.
#include "expressions/ir/program.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace lamina::detail::expressions {

bool Program::uses(Lane lane) const {
    return std::any_of(instructions.begin(), instructions.end(),
                       [&](const Instruction& instruction) { return instruction.lane == lane; });
}

Program pruned(Program program) {
    auto& instructions = program.instructions;
    constexpr int dead = -1;
    std::vector<int> positions(instructions.size(), dead);
    for (const int result : program.results) positions[result] = 0;
    for (std::size_t value = instructions.size(); value-- > 0;) {
        if (positions[value] == dead) continue;
        const Instruction& instruction = instructions[value];
        for (const int argument : std::span(instruction.arguments).first(instruction.arity)) positions[argument] = 0;
    }

    int kept = 0;
    for (std::size_t value = 0; value < instructions.size(); ++value) {
        if (positions[value] == dead) continue;
        Instruction& instruction = instructions[kept] = instructions[value];
        for (int& argument : std::span(instruction.arguments).first(instruction.arity)) argument = positions[argument];
        positions[value] = kept++;
    }
    instructions.resize(kept);
    for (int& result : program.results) result = positions[result];
    return program;
}

std::vector<bool> dependents(const Program& program, const std::vector<bool>& marked_inputs) {
    std::vector<bool> marked;
    for (const Instruction& instruction : program.instructions) {
        bool depends = instruction.touches_input() && marked_inputs[instruction.input];
        for (const int argument : std::span(instruction.arguments).first(instruction.arity)) {
            depends = depends || marked[argument];
        }
        marked.push_back(depends);
    }
    return marked;
}

std::string fingerprint(const Program& program) {
    std::string key;
    key.reserve(sizeof(Instruction) * (program.instructions.size() + 1));
    append_bytes(key, program.inputs.size(), program.instructions.size(), program.result_type, program.results.size());
    for (const int result : program.results) append_bytes(key, result);
    for (const Role role : program.roles) append_bytes(key, role);
    for (const NumberType type : program.inputs) append_bytes(key, type);
    for (const Instruction& step : program.instructions) {
        append_bytes(key,
                     std::array{static_cast<int>(step.kind), static_cast<int>(step.lane),
                                static_cast<int>(step.primitive), step.input, step.part},
                     step.arguments);
        if (step.kind == Instruction::Kind::literal)
            std::visit([&](auto value) { append_bytes(key, value); }, step.word);
    }
    return key;
}

Primitive combiner_of(Reduction reduction) {
    if (reduction == Reduction::sum) return Primitive::add;
    return reduction == Reduction::min ? Primitive::minimum : Primitive::maximum;
}

Word identity_of(Reduction reduction, Lane lane) {
    const auto identity = [&]<class T>(T zero) -> Word {
        using Limits = std::numeric_limits<T>;
        if (reduction == Reduction::sum) return zero;
        const bool seeks_least = reduction == Reduction::min || reduction == Reduction::argmin;
        if constexpr (Limits::has_infinity) {
            return seeks_least ? Limits::infinity() : -Limits::infinity();
        } else {
            return seeks_least ? Limits::max() : Limits::min();
        }
    };
    return std::visit(identity, word_in(lane, 0));
}

}  // namespace lamina::detail::expressions
