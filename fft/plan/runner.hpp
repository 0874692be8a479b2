// The last step of a call: a schedule with its kernels built, which runs on any arrays of its arrangement.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "core/layout/extent.hpp"
#include "fft/plan/pointwise.hpp"
#include "fft/planner/route.hpp"

namespace lamina::detail::planner {

class Runner {
public:
    Runner(DeviceState& device, Routing routing);

    // Takes all of its scratch before any array changes, and gives it back once the work is on the queue.
    void run(const Queue& queue, const View& input, const View& output, const std::optional<Pool>& pool) const;

    // Builds the kernels of its copies and fills too, which depend on how these arrays are aligned.
    void prepare_transfers(DeviceState& device, const View& input, const View& output) const;

    fft::Explanation explain(const View& input, const View& output) const;

private:
    struct BuiltCall {
        std::shared_ptr<const EnginePlan> plan;
        // Of one launch, counted from its element (0, ..., 0).
        ByteSpan input_span;
        ByteSpan output_span;
    };
    // What a step needs beyond its description.
    using Built = std::variant<std::monostate, BuiltCall, PointwiseKernel>;

    class Call;

    Built build(DeviceState& device, const Step& step) const;
    fft::Route route_of(Store store, const View& view) const;

    Routing routing_;
    std::vector<Built> built_;  // for each step
    std::size_t engine_scratch_bytes_ = 0;
};

}  // namespace lamina::detail::planner
