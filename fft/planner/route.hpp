// The third step of a call: the ways to get the transform done with what each engine takes, from the cheapest on.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fft/planner/cost.hpp"

namespace lamina::detail::planner {

struct Routing {
    std::size_t engine = 0;  // its position among those that were asked
    Schedule schedule;
    Cost cost;
    std::string staging_reason;  // empty if no array is staged
    std::string passed_over;     // why each engine that is preferred to this one comes after it
};

// At least one. `engines` has the preferred one first; they are only asked questions, and build nothing.
// Throws Unsupported, in the name of `operation`, if staging is needed and not allowed.
std::vector<Routing> route(std::string_view operation, const ReducedCall& call,
                           std::span<const EngineRules* const> engines, bool allow_staging);

// Adds a clause to a reason, if there is one to add.
void add_clause(std::string& reason, const std::string& clause);

}  // namespace lamina::detail::planner
