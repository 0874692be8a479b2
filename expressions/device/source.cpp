// Writing a program as the macros that the kernels in this folder expand.
#include "expressions/device/source.hpp"

#include <cmath>
#include <set>

#include "core/support/message.hpp"
#include "expressions/device/assign.cl.hpp"
#include "expressions/device/reduce_on_cpu.cl.hpp"
#include "expressions/device/reduce_on_gpu.cl.hpp"
#include "expressions/device/tile.cl.hpp"

namespace lamina::detail::expressions {
namespace {

using Kind = Instruction::Kind;

struct PrimitiveText {
    const char* name;
    const char* result;
    const char* parameters;
    const char* formula;
};

#define LAMINA_TEXT(name, lanes, result, parameters, formula) {#name, #result, #parameters, #formula},
constexpr std::array<PrimitiveText, primitive_count> primitive_texts{{LAMINA_PRIMITIVES(LAMINA_TEXT)}};
#undef LAMINA_TEXT

const char* name_of(Lane lane) { return traits_of(type_of(lane)).kernel_name; }

const char* wrapping_name_of(Lane lane) {
    if (is_floating(lane)) return name_of(lane);
    return traits_of(lane == Lane::i32 ? NumberType::u32 : NumberType::u64).kernel_name;
}

// No floating-point literal is a double unless its lane is, since a device may have none.
std::string literal_text(const Word& word) {
    const Lane lane = lane_of(word);
    const auto text = [&]<class T>(T value) {
        if constexpr (std::is_integral_v<T>) {
            return message(static_cast<std::make_unsigned_t<T>>(value), sizeof(T) == 4 ? "U" : "UL");
        } else if (std::isinf(value)) {
            return message(value < 0 ? "-" : "", "1.0f / 0.0f");
        } else {
            return message(std::hexfloat, value, lane == Lane::f32 ? "f" : "");
        }
    };
    return message("((", name_of(lane), ")(", std::visit(text, word), "))");
}

class SourceWriter {
public:
    SourceWriter(const Pass& pass, const KernelForm& form) : pass_(pass), program_(pass.program), form_(form) {}

    std::string run() && {
        write_operands();
        write_instructions();
        const NumberTraits& result = traits_of(program_.result_type);
        const bool is_cpu = form_.processor == Processor::cpu;
        define("IS_CPU", is_cpu);
        define("OUTER_AXES", form_.outer_axes);
        define("TABLE_IS_IN_MEMORY", form_.table_is_in_memory);
        define("Count", form_.counts_in_64_bits ? "lamina_u64" : "lamina_u32");
        define("Result", name_of(result.lane));
        define("Stored", result.kernel_name);
        define("PARTS", result.parts);
        define("SCALAR_MEMBERS", scalars_);
        define("BEGIN_ROW", row_);
        define("COMPUTE_ELEMENT", element_);
        if (!pass_.reduction)
            return message(functions_, macros_, embedded::expression_tile, embedded::expression_assign);

        define("COMBINE", function(combiner_of(*pass_.reduction), result.lane));
        define("IDENTITY", literal_text(identity_of(*pass_.reduction, result.lane)));
        define("ACCUMULATORS", is_cpu ? max_accumulators : block_threads);
        return message(functions_, macros_, embedded::expression_tile,
                       is_cpu ? embedded::expression_reduce_on_cpu : embedded::expression_reduce_on_gpu);
    }

private:
    template <class Text>
    void define(const char* name, const Text& text) {
        macros_ += message("#define ", name, " ", text, "\n");
    }

    template <class... Part>
    static void add_line(std::string& macro, const Part&... parts) {
        macro += message(" \\\n    ", parts...);
    }

    // The name of a primitive's function, which is defined at its first use.
    std::string function(Primitive primitive, Lane lane) {
        const PrimitiveText& text = primitive_texts[static_cast<std::size_t>(primitive)];
        std::string name = message(text.name, "_of_", name_of(lane));
        if (defined_.insert(name).second) {
            functions_ += message("#define T ", name_of(lane), "\n#define W ", wrapping_name_of(lane),
                                  "\nLAMINA_FUNCTION ", text.result, " ", name, text.parameters, " { return ",
                                  text.formula, "; }\n#undef T\n#undef W\n");
        }
        return name;
    }

    std::string stride_of(std::size_t operand, NumberType type) const {
        const std::optional<int> step = form_.operands[operand].step;
        return step ? message("(lamina_index)", *step * size_of(type))
                    : message("table.operands[", operand, "].x_stride");
    }

    void write_operands() {
        std::string parameters;
        for (std::size_t operand = 1; operand < form_.operands.size(); ++operand) {
            add_line(parameters, ", LAMINA_GLOBAL const char* input", operand);
            add_line(row_, "LAMINA_GLOBAL const char* row", operand, " = input", operand, " + tile.corners[", operand,
                     "] + y * table.operands[", operand, "].y_stride;");
        }
        define("OPERANDS", form_.operands.size());
        define("INPUT_PARAMETERS", parameters);
        define("OUTPUT_STRIDE", stride_of(0, program_.result_type));
        if (form_.operands[0].as_pair) define("OUTPUT_PAIR", message(traits_of(program_.result_type).kernel_name, 2));
    }

    std::string load(const Instruction& instruction) {
        const std::size_t operand = instruction.input + 1;
        const NumberType type = program_.inputs[instruction.input];
        const char* part_name = traits_of(type).kernel_name;
        const Reach& reach = form_.operands[operand];
        const std::string address = reach.step == 0
                                        ? message("row", operand)
                                        : message("(row", operand, " + x * ", stride_of(operand, type), ")");
        if (!reach.as_pair)
            return message("((LAMINA_GLOBAL const ", part_name, "*)", address, ")[", instruction.part, "]");

        const std::string pair = message("pair", operand);
        if (defined_.insert(pair).second) {
            add_line(element_, "const ", part_name, "2 ", pair, " = *(LAMINA_GLOBAL const ", part_name, "2*)", address,
                     ";");
        }
        return pair + (instruction.part == 0 ? ".x" : ".y");
    }

    // Each takes a word of the table, whatever its size.
    std::string scalar(Lane lane, std::size_t value) {
        add_line(scalars_, name_of(lane), " scalar", value, "[8 / sizeof(", name_of(lane), ")];");
        return message("table.scalar", value, "[0]");
    }

    std::string call(const Instruction& instruction) {
        std::string text = function(instruction.primitive, program_.working_lane(instruction));
        for (std::size_t index = 0; index < instruction.arity; ++index) {
            text += message(index == 0 ? "(v" : ", v", instruction.arguments[index]);
        }
        return text + ")";
    }

    void write_instructions() {
        std::vector<bool> varying_inputs;
        for (const Reach& reach : std::span(form_.operands).subspan(1)) varying_inputs.push_back(reach.step != 0);
        const std::vector<bool> varies = dependents(program_, varying_inputs);

        for (std::size_t value = 0; value < program_.instructions.size(); ++value) {
            const Instruction& instruction = program_.instructions[value];
            const std::string text = instruction.kind == Kind::load      ? load(instruction)
                                     : instruction.kind == Kind::scalar  ? scalar(instruction.lane, value)
                                     : instruction.kind == Kind::literal ? literal_text(instruction.word)
                                                                         : call(instruction);
            add_line(varies[value] ? element_ : row_, "const ", name_of(instruction.lane), " v", value, " = ", text,
                     ";");
        }
        add_line(element_, "const Result first_part = v", program_.results.front(), ", last_part = v",
                 program_.results.back(), ";");
    }

    const Pass& pass_;
    const Program& program_;
    const KernelForm& form_;
    std::set<std::string> defined_;
    std::string functions_;
    std::string macros_;
    std::string scalars_;
    std::string row_;
    std::string element_;
};

}  // namespace

std::string kernel_source(const Pass& pass, const KernelForm& form) { return SourceWriter(pass, form).run(); }

std::string kernel_key(const Pass& pass, const KernelForm& form) {
    std::string key = fingerprint(pass.program);
    append_bytes(key, pass.reduction.has_value(), pass.reduction.value_or(Reduction::sum), form.processor,
                 form.outer_axes, form.counts_in_64_bits, form.table_is_in_memory);
    for (const Reach& reach : form.operands) {
        append_bytes(key, reach.step.has_value(), reach.step.value_or(0), reach.as_pair);
    }
    return key;
}

}  // namespace lamina::detail::expressions
