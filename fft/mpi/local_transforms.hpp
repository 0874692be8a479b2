// The transforms of one rank's pieces, by an ordinary plan for each shape that occurs.
#pragma once

#include <memory>
#include <vector>

#include "fft/mpi/rank_work.hpp"

namespace lamina::detail::distributed {

// Whether a transform may destroy what it reads.
enum class InputUse { kept, expendable };

struct LocalTransform {
    const PiecewiseTransform& transform;
    fft::Direction direction;
    View input;
    View output;
    InputUse input_use;
};

// The scale of every norm is a product over the axes. So transforming a few axes at a time scales the data correctly.
class LocalTransforms {
public:
    LocalTransforms(const Device& device, const GlobalProblem& problem, fft::Options options);

    void run(const Queue& queue, const LocalTransform& piece);
    // Plans the piece without running it. Throws what run() would, except for errors of memory and of the device.
    fft::Explanation explain(const LocalTransform& piece);

private:
    struct Entry {
        Axes axes;
        Shape signal_shape;
        InputUse input_use;
        std::shared_ptr<const detail::PlanState> plan;
    };

    const detail::PlanState* plan_for(const LocalTransform& piece);

    Device device_;
    SignalType signal_type_;
    SignalType spectrum_type_;
    fft::Options options_;
    std::vector<Entry> entries_;  // few, since the pieces of one box have at most two shapes
};

}  // namespace lamina::detail::distributed
