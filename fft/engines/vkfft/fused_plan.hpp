// A fused problem made ready to run.
#pragma once

#include "fft/engines/engine.hpp"
#include "fft/engines/vkfft/launch.hpp"

namespace lamina::detail::vkfft {

// Why its formulas do not fit among a kernel's arguments, or none if they do.
std::optional<std::string> refuse_formulas(const FusedProblem& problem);

// The decomposition is of packed_problem(). Builds the kernels and fills the tables. Blocks.
std::shared_ptr<const FusedPlan> make_fused_plan(const FusedProblem& problem, const Decomposition& decomposition,
                                                 const Toolchain& toolchain);

}  // namespace lamina::detail::vkfft
