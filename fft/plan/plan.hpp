// What the handles to one plan share.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/support/bounded_cache.hpp"
#include "fft/plan/choice.hpp"
#include "fft/plan/formulas.hpp"
#include "fft/plan/fused_route.hpp"
#include "fft/plan/plan_cache.hpp"
#include "fft/plan/shortcuts.hpp"

namespace lamina::detail {

// For the caches within one plan, which holds what its owner uses: only a bound against runaway growth.
inline constexpr std::size_t most_bytes_in_a_plan = 2048 * mebibyte;

class PlanState final : public CachedPlan {
public:
    // Throws Unsupported if the device lacks the precision or the engine. No `engines` means the device's own.
    PlanState(std::string_view operation, DeviceState& device, const planner::Specification& specification,
              std::optional<Pool> pool = {}, std::span<FftEngine* const> engines = {});

    DeviceState& device() const { return device_; }
    const planner::Specification& specification() const { return specification_; }
    const std::optional<Pool>& pool() const { return pool_; }
    std::size_t bytes() const override { return runners_.counts().bytes + fused_routes_.counts().bytes; }

    void run(const Queue& queue, const TransformCall& call) const;
    fft::Explanation explain(const TransformCall& call) const;
    void run_fused(const Queue& queue, const FusedCall& call) const;
    fft::Explanation explain_fused(const FusedCall& call) const;

private:
    class Fusion;

    // For a call that has been checked, and has elements.
    std::shared_ptr<const Runner> runner_for(const TransformCall& call) const;
    void check(const TransformCall& call) const;
    std::shared_ptr<const Runner> route(const planner::ReducedCall& reduced, const TransformCall& call) const;

    DeviceState& device_;
    planner::Specification specification_;
    std::optional<Pool> pool_;
    std::vector<FftEngine*> engines_;  // that the options allow, the preferred one first
    mutable Shortcuts shortcuts_;
    // Two directions on more layouts than a program is likely to alternate between.
    mutable BoundedCache<planner::Arrangement, Runner> runners_{{.bytes = most_bytes_in_a_plan, .entries = 32}};
    // By the fingerprint of the problem.
    mutable BoundedCache<std::string, FusedRoute> fused_routes_{{.bytes = most_bytes_in_a_plan, .entries = 32}};
};

}  // namespace lamina::detail
