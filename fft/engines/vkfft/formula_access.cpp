// Writes what formula_access.cl needs to know of a formula, and packs the table that it reads.
#include "fft/engines/vkfft/formula_access.hpp"

#include <limits>

#include "core/elementwise/kernel_builder.hpp"
#include "expressions/device/program_text.hpp"
#include "fft/engines/vkfft/formula_access.cl.hpp"

namespace lamina::detail::vkfft {
namespace {

// Of the packed layout, fastest first. The slowest is given as 1, so that one kernel serves every batch.
std::string packed_lengths(const FusedProblem& problem, Side space) {
    const Axes order = packed_order(problem);
    const Strides strides = packed_strides(problem, space);
    std::string text;
    for (Index at = std::ssize(order) - 1; at > 0; --at)
        text += message(strides[order[at - 1]] / strides[order[at]], ", ");
    return text + "1";
}

}  // namespace

FormulaText formula_text(const FusedProblem& problem, const Formula& formula, Side side, Side space, bool is_cpu) {
    using expressions::traits_of;
    const expressions::Program& program = formula.program;
    const std::string name = side == Side::input ? "load_" : "store_";
    FormulaText text{.definitions = expressions::element_macros(program),
                     .parameters = message(", const ", name, "Table ", name, "table"),
                     .is_real = problem.is_real(space)};

    std::vector<std::string> macros{"Result", "CONSTANT_MEMBERS", "BEGIN_ROW", "COMPUTE_ELEMENT"};
    const auto add = [&](const std::string& macro, const auto&... parts) {
        text.definitions += define(macro, parts...);
        macros.push_back(macro.substr(0, macro.find('(')));
    };
    std::string operands;
    std::string arrays;
    std::string input_arrays;
    std::string arguments = name + "table";
    for (std::size_t operand = 0; operand < formula.operands.size(); ++operand) {
        const int array = formula.operands[operand];
        const NumberType type = operand == 0 ? program.result_type : program.inputs[operand - 1];
        const bool moves_whole = array != Formula::passing && problem.arrays[array].is_aligned_whole && !is_cpu;
        operands += message(" DO(", operand, ", ", traits_of(type).kernel_name, ", ", traits_of(type).parts, ", ",
                            moves_whole ? expressions::size_of(type) : traits_of(type).part_size, ")");
        if (array == Formula::passing) {
            if (operand > 0) add("BIN", "member", operand);
            continue;
        }
        arrays += message(" DO(", operand, ")");
        if (operand > 0 && problem.arrays[array].role == expressions::Role::elements)
            input_arrays += message(" DO(", operand, ")");
        text.parameters += message(", LAMINA_GLOBAL char* ", name, "memory", operand);
        arguments += message(", ", name, "memory", operand);
    }

    // Dividing 64-bit numbers is slow on a GPU. The margin is for the padding of real rows.
    const bool is_small = element_count(problem.shape) <= std::numeric_limits<std::int32_t>::max();
    add("NAMED(name)", name, "##name");
    add("EACH_OPERAND(DO)", operands);
    add("EACH_ARRAY(DO)", arrays);
    add("EACH_INPUT_ARRAY(DO)", input_arrays);
    add("OPERANDS", formula.operands.size());
    add("RANK", problem.shape.size());
    add("LENGTHS", packed_lengths(problem, space));
    add("Count", is_small ? "lamina_u32" : "lamina_u64");
    add("Part0", traits_of(program.result_type).kernel_name);
    add("RESULT_PARTS", traits_of(program.result_type).parts);
    add("VALUE_PARTS", problem.is_real(space) ? 1 : 2);
    add("IS_STORE", side == Side::output ? 1 : 0);
    text.definitions += embedded::vkfft_formula_access;
    for (const std::string& macro : macros) text.definitions += message("#undef ", macro, "\n");
    text.definitions += define(message(side == Side::input ? "FORMULA_LOAD" : "FORMULA_STORE", "(position, value)"),
                               name, "at(position, value, ", arguments, ")");
    return text;
}

std::vector<Index> formula_table(const FusedProblem& problem, const Formula& formula, std::span<const Index> offsets) {
    std::vector<Index> words = expressions::scalar_words(formula.program);
    if (words.empty()) words.push_back(0);
    const Axes order = packed_order(problem);
    for (const int array : formula.operands) {
        const bool is_in_memory = array != Formula::passing;
        words.push_back(is_in_memory ? offsets[array] : 0);
        for (Index at = std::ssize(order); at-- > 0;) {
            words.push_back(is_in_memory ? problem.arrays[array].strides[order[at]] : 0);
        }
    }
    return words;
}

std::size_t argument_bytes(const FusedProblem& problem, const Formula& formula) {
    const std::size_t scalars = expressions::scalar_words(formula.program).size() + 1;
    return (scalars + formula.operands.size() * (problem.shape.size() + 2)) * sizeof(Index);
}

}  // namespace lamina::detail::vkfft
