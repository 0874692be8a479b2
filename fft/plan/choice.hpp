// Choosing among the planner's candidates: the first that can be built, or with Options::measure the fastest.
#pragma once

#include <lamina/errors.hpp>

#include "core/memory/pool_state.hpp"
#include "fft/plan/runner.hpp"

namespace lamina::detail {

// One call of a plan. `operation` names it in errors.
struct TransformCall {
    std::string_view operation;
    fft::Direction direction;
    const View& input;
    const View& output;
    const std::optional<Pool>& pool;
};

// Tables and kernels come from the driver, whose memory may all lie idle in pools. So this trims them and tries again.
template <class Build>
auto build_with_room(DeviceState& device, const Build& build) {
    try {
        return build();
    } catch (const OutOfMemory&) {
        for (const auto& pool : device.live_pools.live()) pool->trim();
        return build();
    }
}

enum class Choice { first, fastest };

// `candidates` are what planner::route made of `reduced` for `engines`. If none can be built, it throws the first
// one's error. It changes neither array.
std::shared_ptr<const Runner> build_runner(DeviceState& device, std::span<FftEngine* const> engines,
                                           const planner::ReducedCall& reduced,
                                           const std::vector<planner::Routing>& candidates, const TransformCall& call,
                                           Choice choice);

}  // namespace lamina::detail
