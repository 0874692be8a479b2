// Translates one kernel: lays out its variables, inlines its calls and resolves its branches.
#include <algorithm>
#include <cfenv>

#include "tests/support/cuda_sim/ptx/builder.hpp"
#include "tests/support/cuda_sim/ptx/warp.hpp"

namespace cuda_sim::ptx {
namespace {

constexpr int deepest_call = 16;
constexpr std::size_t dynamic_shared_alignment = 16;

// Appends room for a variable to an area of `area_bytes`, and returns its offset.
std::size_t place(std::size_t& area_bytes, std::size_t bytes, std::size_t alignment) {
    const std::size_t offset = (area_bytes + alignment - 1) / alignment * alignment;
    area_bytes = offset + bytes;
    return offset;
}

void set_rounding(const Instruction& instruction, Warp&, Mask) {
    std::fesetround(static_cast<int>(instruction.immediate));
}

int rounding_of(const Statement& statement) {
    if (statement.has("rz")) return FE_TOWARDZERO;
    if (statement.has("rm")) return FE_DOWNWARD;
    return statement.has("rp") ? FE_UPWARD : FE_TONEAREST;
}

void trap(const Instruction&, Warp&, Mask) { throw Fault(Fault::Kind::trap, "a trap or a failed assertion"); }

class Translator {
public:
    Translator(const Source& source, Kernel& kernel) : source_(source), kernel_(kernel), builder_(kernel) {}

    void translate_kernel(const Routine& routine, const std::map<std::string, std::uint64_t>& globals) {
        for (const auto& [name, address] : globals) builder_.bind(name, {{}, 0, address});
        for (const Variable& parameter : routine.parameters) {
            const std::size_t offset = place(kernel_.parameter_bytes, parameter.bytes, parameter.alignment);
            kernel_.parameters.push_back({offset, parameter.bytes});
            builder_.bind(parameter.name, {{}, parameter_window, offset});
        }
        lay_out_shared_memory(routine);
        translate_body(routine, 0);
        builder_.emit(Instruction::Flow::exit);
        place(kernel_.local_bytes, 0, alignof(std::max_align_t));
    }

private:
    // The labels of one copy of a routine.
    struct Labels {
        std::map<std::string, std::size_t> positions;
        std::map<std::string, const std::vector<Term>*> tables;
        std::vector<std::pair<std::size_t, std::string>> branches;
    };

    // Comes first, since the dynamic part starts where the static part ends.
    void lay_out_shared_memory(const Routine& routine) {
        const auto lay_out = [&](const Variable& variable) {
            if (variable.space != "shared" || variable.external) return;
            const std::size_t offset = place(kernel_.static_shared_bytes, variable.bytes, variable.alignment);
            builder_.bind(variable.name, {{}, shared_window, offset});
        };
        for (const Variable& variable : source_.variables) lay_out(variable);
        for (const Statement& statement : routine.body) lay_out(statement.variable);
        for (const Variable& variable : source_.variables) {
            if (variable.space != "shared" || !variable.external) continue;
            const std::size_t offset = place(kernel_.static_shared_bytes, 0, dynamic_shared_alignment);
            builder_.bind(variable.name, {{}, shared_window, offset});
        }
    }

    void declare(const Variable& variable) {
        if (variable.space == "local" || variable.space == "param") {
            const std::size_t offset = place(kernel_.local_bytes, variable.bytes, variable.alignment);
            builder_.bind(variable.name, {{}, local_window, offset});
        } else if (variable.space == "reg") {
            if (variable.numbered == 0) builder_.bind(variable.name, {builder_.new_register(variable.type)});
            for (std::size_t number = 0; number < variable.numbered; ++number) {
                builder_.bind(variable.name + std::to_string(number), {builder_.new_register(variable.type)});
            }
        }
    }

    void translate_body(const Routine& routine, int depth) {
        Labels labels;
        for (const Statement& statement : routine.body) {
            switch (statement.kind) {
                case Statement::Kind::open_scope:
                    builder_.open_scope();
                    break;
                case Statement::Kind::close_scope:
                    builder_.close_scope();
                    break;
                case Statement::Kind::declaration:
                    declare(statement.variable);
                    break;
                case Statement::Kind::label:
                    labels.positions[statement.name] = kernel_.code.size();
                    labels.tables[statement.name] = &statement.terms;
                    break;
                case Statement::Kind::instruction:
                    translate_instruction(statement, labels, depth);
            }
        }
        labels.positions["ret"] = kernel_.code.size();
        for (const auto& [position, label] : labels.branches) {
            if (!labels.positions.contains(label)) throw Rejected("there is no label " + label);
            kernel_.code[position].immediate = labels.positions[label];
        }
        builder_.begin(Statement{});
    }

    void translate_instruction(const Statement& statement, Labels& labels, int depth) {
        try {
            builder_.begin(statement);
            if (!emit_control(statement, labels, depth)) emit_operation(statement);
        } catch (const std::exception& error) {
            throw Rejected("line " + std::to_string(statement.line) + ", " + statement.name + ": " + error.what());
        }
    }

    Instruction& branch_to(const std::string& label, Labels& labels) {
        labels.branches.emplace_back(kernel_.code.size(), label);
        return builder_.emit(Instruction::Flow::branch);
    }

    bool emit_control(const Statement& statement, Labels& labels, int depth) {
        const std::string& name = statement.name;
        if (name == "bra") {
            branch_to(statement.terms.at(0).name, labels);
        } else if (name == "brx" && !statement.guard) {
            const Operand index = builder_.source(statement.terms.at(0), u32);
            const Handler equal = lanewise<bool, unsigned, unsigned>(std::equal_to<>{});
            std::uint64_t position = 0;
            for (const Term& label : *labels.tables.at(statement.terms.at(1).name)) {
                const Operand chosen = builder_.compute(u32, equal, {index, builder_.constant(position++, u32)});
                branch_to(label.name, labels).guard = chosen;
            }
        } else if (name == "ret" && depth > 0) {
            branch_to("ret", labels);
        } else if (name == "ret" || name == "exit") {
            builder_.emit(Instruction::Flow::exit);
        } else if (name == "call" && !statement.guard) {
            inline_call(statement, depth);
        } else if (name == "trap") {
            builder_.emit(trap);
        } else if ((name == "bar" || name == "barrier") && statement.has("sync") && statement.terms.size() == 1) {
            builder_.emit(statement.has("warp") ? Instruction::Flow::warp_barrier : Instruction::Flow::block_barrier);
        } else {
            // Only one warp runs at a time, so fences have nothing to do.
            return name == "membar" || name == "fence";
        }
        return true;
    }

    void inline_call(const Statement& call, int depth) {
        const bool has_results = call.terms.at(0).name.empty();
        const std::size_t name_position = has_results ? 1 : 0;
        const std::string& name = call.terms.at(name_position).name;
        if (name == "__assertfail") {
            builder_.emit(trap);
            return;
        }
        const auto callee = source_.routines.find(name);
        if (callee == source_.routines.end()) throw Rejected("the simulator cannot call " + name);
        if (depth == deepest_call) throw Rejected("the simulator has no recursion");

        std::vector<std::pair<std::string, Symbol>> aliases;
        const auto alias = [&](const std::vector<Variable>& formals, std::size_t position) {
            for (std::size_t i = 0; i < formals.size(); ++i) {
                aliases.emplace_back(formals[i].name, builder_.lookup(call.terms.at(position).parts.at(i).name));
            }
        };
        alias(callee->second.results, 0);
        alias(callee->second.parameters, name_position + 1);
        builder_.open_scope();
        for (const auto& [formal, actual] : aliases) builder_.bind(formal, actual);
        translate_body(callee->second, depth + 1);
        builder_.close_scope();
    }

    void emit_operation(const Statement& statement) {
        constexpr std::array families{emit_access,     emit_arithmetic, emit_bit_operation,
                                      emit_comparison, emit_conversion, emit_warp_operation};
        const auto is_half = [](const std::string& modifier) { return modifier.find("f16") != std::string::npos; };
        if (statement.name != "cvt" && std::ranges::any_of(statement.modifiers, is_half)) {
            throw Rejected("the simulator has no half precision arithmetic");
        }

        const int rounding = rounding_of(statement);
        if (rounding != FE_TONEAREST) builder_.emit(set_rounding).immediate = rounding;
        if (!std::ranges::any_of(families, [&](auto emit) { return emit(builder_, statement); })) {
            throw Rejected("the simulator lacks this instruction");
        }
        if (rounding != FE_TONEAREST) builder_.emit(set_rounding).immediate = FE_TONEAREST;
        if (statement.has("sat")) saturate(statement.terms.at(0), statement.type());
    }

    void saturate(const Term& result, Type type) {
        const Handler clamp = for_float(
            type, []<class T>(T) { return lanewise<T, T>([](T x) { return x > 0 ? std::min(x, T{1}) : T{0}; }); });
        builder_.assign(result, type, clamp, {builder_.source(result, type)});
    }

    const Source& source_;
    Kernel& kernel_;
    Builder builder_;
};

}  // namespace

Kernel translate(const Source& source, const std::string& name, const std::map<std::string, std::uint64_t>& globals) {
    const Routine& routine = source.routines.at(name);
    Kernel kernel;
    kernel.name = name;
    kernel.max_threads = routine.max_threads;
    Translator(source, kernel).translate_kernel(routine, globals);
    allocate_registers(kernel);
    return kernel;
}

}  // namespace cuda_sim::ptx
