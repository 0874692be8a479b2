// Builds and launches the kernels of kernels/pointwise.cl.
#include "fft/plan/pointwise.hpp"

#include <algorithm>

#include <lamina/errors.hpp>

#include "core/device/device_state.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"
#include "fft/plan/pointwise.cl.hpp"

namespace lamina::detail::planner {

backend::Kernel& PointwiseKernel::build(DeviceState& device, const Pointwise& step) {
    if (device.abilities().compiler == nullptr) {
        fail<Unsupported>("fft::Plan", "composing this transform needs kernels, which ", device.info().id, " lacks");
    }
    constexpr std::array names{"fft_scale", "fft_mirror", "fft_chirp", "fft_chirp_filter", "fft_multiply"};
    const bool is_single = step.precision == Precision::f32;
    const std::string source = message("#define LAMINA_REAL ", is_single ? "float" : "double",              //
                                       "\n#define LAMINA_PI 3.14159265358979323846", is_single ? "f" : "",  //
                                       "\n#define LAMINA_MAX_LOOPS ", max_loops, "\n", embedded::fft_pointwise);
    return device.programs.kernel(source, names[static_cast<std::size_t>(step.kernel)]);
}

PointwiseKernel::PointwiseKernel(DeviceState& device, const Pointwise& step)
    : kernel_(&build(device, step)), precision_(step.precision), factor_(step.scale) {
    walk_.loop_count = static_cast<Index>(step.loops.size());
    walk_.element_count = iteration_count(step.loops);
    walk_.signal_length = step.signal_length;
    walk_.sign = step.direction == fft::Direction::forward ? -1 : 1;
    for (std::size_t at = 0; at < step.loops.size(); ++at) {
        walk_.lengths[at] = step.loops[at].length;
        walk_.input_strides[at] = step.loops[at].input_stride;
        walk_.output_strides[at] = step.loops[at].output_stride;
    }

    // Enough to fill any device. Each thread strides on from there.
    constexpr Index most_blocks = 65535;
    launch_.threads.x = std::min<Index>(256, kernel_->attributes().max_threads_per_block);
    launch_.blocks.x = std::min(divide_up(walk_.element_count, launch_.threads.x), most_blocks);
}

void PointwiseKernel::run(Submission& submission, const Operand& input, const Operand& output) const {
    Walk walk = walk_;
    walk.input_offset = input.offset_in_allocation();
    walk.output_offset = output.offset_in_allocation();
    const auto single_factor = static_cast<float>(factor_);
    const std::array<backend::Argument, 4> arguments{
        input.allocation(), output.allocation(), by_value(walk),
        precision_ == Precision::f32 ? by_value(single_factor) : by_value(factor_)};
    kernel_->launch(submission.queue(), launch_, arguments);
}

}  // namespace lamina::detail::planner
