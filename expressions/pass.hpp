// One run of a program over its operands, and the two ways to make it.
#pragma once

#include <optional>
#include <vector>

#include <lamina/queue.hpp>

#include "expressions/ir/program.hpp"
#include "expressions/tiling.hpp"

namespace lamina::detail::expressions {

struct Pass {
    Program program;
    std::optional<Reduction> reduction;
    Tiling tiling;
};

inline NumberType operand_type(const Pass& pass, std::size_t operand) {
    return operand == 0 ? pass.program.result_type : pass.program.inputs[operand - 1];
}

// An operand's step along x in elements, if it is -1, 0 or 1. A CPU vectorises only steps that are part of its code.
inline std::optional<int> known_step(const Pass& pass, std::size_t operand) {
    const Index size = size_of(operand_type(pass, operand));
    const Index stride = pass.tiling.x.length == 1 ? size : pass.tiling.x.strides[operand];
    if (stride == size || stride == -size) return stride > 0 ? 1 : -1;
    return stride == 0 ? std::optional(0) : std::nullopt;
}

// `operands` are the output and then the program's inputs. All are device-visible, and an input that overlaps the
// output is the very same elements.
void run_as_kernel(const Queue& queue, const Pass& pass, std::span<const View> operands);
void run_on_host(const Queue& queue, Pass pass, std::span<const View> operands);

}  // namespace lamina::detail::expressions
