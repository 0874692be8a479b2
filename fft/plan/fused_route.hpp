// The third step of a fused call: the engine that takes its formulas, or why they run as passes of their own.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "fft/engines/engine.hpp"

namespace lamina::detail {

struct FusedRoute {
    fft::Engine engine = fft::Engine::automatic;
    std::shared_ptr<const FusedPlan> plan;  // null if no engine fuses
    std::string reason;

    std::size_t bytes() const { return plan ? plan->bytes() : 0; }
};

// Builds the plan. `engines` has the preferred one first.
FusedRoute route_fused(const FusedProblem& problem, std::span<FftEngine* const> engines);

}  // namespace lamina::detail
