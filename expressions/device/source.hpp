// The source of the kernel for a pass, valid as OpenCL C 1.2 and as CUDA after the backend's prelude.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expressions/pass.hpp"

namespace lamina::detail::expressions {

// How a kernel reaches an operand's elements.
struct Reach {
    // The step along x in elements, if it is written into the source.
    std::optional<int> step;
    // Whether both parts of a complex number move at once, which a GPU prefers and which needs their joint alignment.
    bool as_pair = false;
};

// All that a kernel depends on besides the program and the reduction. Everything else is an argument.
struct KernelForm {
    Processor processor = Processor::gpu;
    std::size_t outer_axes = 1;
    bool counts_in_64_bits = false;
    bool table_is_in_memory = false;
    std::vector<Reach> operands;
};

inline constexpr std::string_view kernel_name = "evaluate";

std::string kernel_source(const Pass& pass, const KernelForm& form);

// Equal for two passes only if their sources are, and much quicker to make.
std::string kernel_key(const Pass& pass, const KernelForm& form);

}  // namespace lamina::detail::expressions
