// The third step of a call: the engine, and the steps that get the transform done with what that engine takes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fft/engines/engine.hpp"
#include "fft/planner/reduce.hpp"
#include "fft/planner/schedule.hpp"

namespace lamina::detail::planner {

struct Routing {
    FftEngine* engine = nullptr;
    Schedule schedule;
    std::string reason;  // why an array is staged, or a preferred engine was passed over
};

// Of `engines`, the first of those that stage the fewest arrays. It only asks them questions, and builds nothing.
// Throws Unsupported, in the name of `operation`, if staging is needed and not allowed.
Routing route(std::string_view operation, const Reduction& reduction, std::span<FftEngine* const> engines,
              bool allow_staging);

}  // namespace lamina::detail::planner
