// A Pointwise step with its kernel built.
#pragma once

#include <array>

#include "core/device/abilities/compiler.hpp"
#include "core/queue/submission.hpp"
#include "fft/planner/schedule.hpp"

namespace lamina::detail::planner {

class PointwiseKernel {
public:
    PointwiseKernel(DeviceState& device, const Pointwise& step);

    void run(Submission& submission, const Operand& input, const Operand& output) const;

private:
    // An array's loops, and one over the two parts of a complex number.
    static constexpr std::size_t max_loops = Dims::capacity + 1;

    // As in kernels/pointwise.cl.
    struct Walk {
        Index loop_count = 0;
        Index element_count = 0;
        Index input_offset = 0;
        Index output_offset = 0;
        Index signal_length = 0;
        Index sign = 0;
        std::array<Index, max_loops> lengths{};
        std::array<Index, max_loops> input_strides{};
        std::array<Index, max_loops> output_strides{};
    };

    static backend::Kernel& build(DeviceState& device, const Pointwise& step);

    backend::Kernel* kernel_;
    Launch launch_;
    Walk walk_;
    Precision precision_;
    double factor_;
};

}  // namespace lamina::detail::planner
