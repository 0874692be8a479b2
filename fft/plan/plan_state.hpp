// What the handles to one plan share, and the way that a call takes: check, reduce, route, run.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/support/bounded_cache.hpp"
#include "fft/plan/runner.hpp"

namespace lamina::detail {

class PlanState {
public:
    // The arrays of one call. `operation` names it in errors.
    struct Call {
        std::string_view operation;
        fft::Direction direction;
        const View& input;
        const View& output;
        const std::optional<Pool>& pool;
    };

    // Throws Unsupported if the device lacks the precision, or `engines` the one asked for.
    PlanState(std::string_view operation, DeviceState& device, std::span<FftEngine* const> engines,
              const planner::Specification& specification, std::optional<Pool> pool = {});

    DeviceState& device() const { return device_; }
    const planner::Specification& specification() const { return specification_; }
    const std::optional<Pool>& pool() const { return pool_; }

    void run(const Queue& queue, const Call& call) const;
    fft::Explanation explain(const Call& call) const;

private:
    // Null if the arrays have no elements.
    std::shared_ptr<const planner::Runner> runner_for(const Call& call) const;
    void check(const Call& call) const;
    std::shared_ptr<const planner::Runner> build(const planner::Routing& routing, const Call& call) const;

    // Two directions on more layouts than a program is likely to alternate between.
    static constexpr std::size_t most_runners = 32;

    DeviceState& device_;
    planner::Specification specification_;
    std::optional<Pool> pool_;
    std::vector<FftEngine*> engines_;  // that the options allow, the preferred one first
    mutable planner::BoundedCache<planner::Arrangement, planner::Runner> runners_{most_runners};
};

}  // namespace lamina::detail
