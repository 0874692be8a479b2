// A cosine or sine transform along one axis: mix, transform and mix again, a block of lines at a time.
#pragma once

#include "core/support/bounded_cache.hpp"
#include "fft/toolbox/fourier.hpp"
#include "fft/toolbox/trigonometric/mixer.hpp"

namespace lamina::detail::toolbox {

class AxisPass {
public:
    struct Call {
        std::string_view operation;
        fft::Direction direction;
        const Queue& queue;
        const Pool& pool;
    };

    // With `is_on_cpu` it mixes in host code, and else in a kernel.
    AxisPass(DeviceState& device, TrigonometricKind kind, const planner::Specification& specification, Index axis,
             bool is_on_cpu);

    // The views have elements and are visible to the device. They may overlap in any way.
    void run(const Call& call, const View& input, const View& output) const;
    std::size_t bytes() const { return mixer_->bytes() + cores_.counts().bytes; }

private:
    // In these, the points of a line lie along the last axis.
    void run_blocks(const Call& call, const View& input, const View& output, Index axis, Index most_lines) const;
    void run_block(const Call& call, const View& input, const View& output) const;
    // Whether the scratch keeps the lines side by side, as they are in `output`.
    bool keeps_columns(const View& output) const;

    const Recipe& recipe(fft::Direction direction) const {
        return direction == fft::Direction::forward ? forward_ : inverse_;
    }

    DeviceState& device_;
    Precision precision_;
    fft::Engine engine_;
    Index axis_;
    bool is_on_cpu_;
    Recipe forward_;
    Recipe inverse_;
    std::unique_ptr<const Mixer> mixer_;
    // Two sizes of block for each of more layouts than a program is likely to alternate between.
    mutable BoundedCache<Shape, Fourier> cores_{{.bytes = most_bytes_in_a_plan, .entries = 16}};
};

}  // namespace lamina::detail::toolbox
