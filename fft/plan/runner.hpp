// The last step of a call: a schedule with its kernels built, which runs on any arrays of its arrangement.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/elementwise/kernel_builder.hpp"
#include "core/layout/extent.hpp"
#include "fft/engines/engine.hpp"
#include "fft/planner/route.hpp"

namespace lamina::detail {

// A whole schedule as one launch that needs only addresses. The offsets count from element (0, ..., 0) of each array.
struct ImmediateCall {
    std::shared_ptr<const ImmediatePlan> plan;
    Index input_offset = 0;
    Index output_offset = 0;
    bool may_overwrite_input = false;
};

class Runner {
public:
    // Builds every kernel, so that a failure changes no array.
    Runner(DeviceState& device, FftEngine& engine, const planner::ReducedCall& call, planner::Schedule schedule,
           const View& input, const View& output);

    // Takes all of its scratch before any array changes, and gives it back once the work is on the queue.
    void run(const Queue& queue, const View& input, const View& output, const std::optional<Pool>& pool) const;

    // None unless that does all that run() would.
    std::optional<ImmediateCall> immediate_call() const;

    // Builds the kernels of its copies and fills, which depend on how these arrays are aligned.
    void build_transfers(DeviceState& device, const View& input, const View& output) const;

    fft::Explanation explain(const View& input, const View& output) const;
    std::size_t bytes() const;

    std::string reason;  // for Explanation::reason

private:
    struct BuiltCall {
        std::shared_ptr<const EnginePlan> plan;
        // Of one launch, counted from its element (0, ..., 0).
        ByteSpan input_span;
        ByteSpan output_span;
    };
    // What a step needs beyond its description.
    using Built = std::variant<std::monostate, BuiltCall, TiledKernel>;

    class Call;

    fft::Route route_of(planner::Store store, const View& view) const;

    const FftEngine& engine_;
    planner::Schedule schedule_;
    std::vector<Built> built_;  // for each step
    std::size_t engine_scratch_bytes_ = 0;
    planner::Cost cost_;
};

}  // namespace lamina::detail
