// A formula as the text and the arguments that take the place of a kernel's loads, or of its stores. Pure.
#pragma once

#include <span>
#include <vector>

#include "fft/engines/vkfft/kernel_source.hpp"
#include "fft/planner/fusion.hpp"

namespace lamina::detail::vkfft {

// `side` is that of the kernel: its loads or its stores. `space` is the side of the transform whose shape and type of
// number they have, which differs in a pass that works in place.
FormulaText formula_text(const FusedProblem& problem, const Formula& formula, Side side, Side space, bool is_cpu);

// The kernel's first argument for the formula. A pointer to the allocation of each of its arrays follows.
// `offsets` are those of the problem's arrays in their allocations.
std::vector<Index> formula_table(const FusedProblem& problem, const Formula& formula, std::span<const Index> offsets);

// No fewer than the bytes of all those arguments.
std::size_t argument_bytes(const FusedProblem& problem, const Formula& formula);

}  // namespace lamina::detail::vkfft
