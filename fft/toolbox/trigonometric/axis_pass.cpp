// Cuts an array into blocks of lines, and takes each through its recipe.
#include "fft/toolbox/trigonometric/axis_pass.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/support/arithmetic.hpp"
#include "fft/toolbox/boxes.hpp"

namespace lamina::detail::toolbox {
namespace {

// The same pairs of lines under the fewest axes, in the output's order, with `axis` last.
std::pair<View, View> as_lines(const View& input, const View& output, Index axis) {
    std::vector<Loop> loops;
    const auto loop_of = [&](Index at) {
        return Loop{input.layout.shape[at], input.layout.strides[at], output.layout.strides[at]};
    };
    for (Index other = 0; other < rank_of(input.layout); ++other) {
        if (other != axis) loops.push_back(loop_of(other));
    }
    LoopNest nest = simplified(loops);
    nest.loops.push_back(loop_of(axis));
    const auto walked = [&](const View& view, Index shift, Index Loop::*stride) {
        View lines{view.buffer, {{}, {}, view.layout.offset + shift, view.layout.element_size}};
        for (const Loop& loop : nest.loops) {
            lines.layout.shape.push_back(loop.length);
            lines.layout.strides.push_back(loop.*stride);
        }
        return lines;
    };
    return {walked(input, nest.input_shift, &Loop::input_stride),
            walked(output, nest.output_shift, &Loop::output_stride)};
}

View allocate_lines(const Pool& pool, Shape shape, SignalType type, bool as_columns) {
    if (!as_columns) return allocate_view(pool, shape, element_of(type));
    std::swap(shape[-1], shape[-2]);
    return with_axis_at(allocate_view(pool, shape, element_of(type)), -2, -1);
}

}  // namespace

AxisPass::AxisPass(DeviceState& device, TrigonometricKind kind, const planner::Specification& specification, Index axis,
                   bool is_on_cpu)
    : device_(device),
      precision_(specification.precision),
      engine_(specification.engine),
      axis_(axis),
      is_on_cpu_(is_on_cpu),
      forward_(recipe_for(kind.wave, kind.type, specification.signal_shape[axis], fft::Direction::forward,
                          specification.norm)),
      inverse_(recipe_for(kind.wave, kind.type, specification.signal_shape[axis], fft::Direction::inverse,
                          specification.norm)),
      mixer_(make_mixer(precision_, forward_.right_angle, is_on_cpu)) {}

void AxisPass::run(const Call& call, const View& input, const View& output) const {
    const auto [from, to] = as_lines(input, output, axis_);
    // A block reads all of its lines before it writes any, so one block takes any overlap.
    if (!same_elements(input, output) && may_overlap(input, output)) return run_block(call, from, to);

    // Fewer columns than this would use too little of each page that they touch.
    constexpr Index least_row_bytes = 512;
    const Index least_lines = keeps_columns(to) ? least_row_bytes / real_bytes(precision_) : 1;
    const Index fitting_lines = block_bytes(device_) / (forward_.core_length * real_bytes(precision_));
    run_blocks(call, from, to, 0, std::max(fitting_lines, least_lines));
}

void AxisPass::run_blocks(const Call& call, const View& input, const View& output, Index axis, Index most_lines) const {
    const Shape& shape = input.layout.shape;
    const Index lines = element_count(shape) / shape[-1];
    if (lines <= most_lines) return run_block(call, input, output);
    const Index length = balanced_block(shape[axis], most_lines / (lines / shape[axis]));
    for (Index start = 0; start < shape[axis]; start += length) {
        const Index taken = std::min(length, shape[axis] - start);
        run_blocks(call, part_of(input, axis, start, taken), part_of(output, axis, start, taken), axis + 1, most_lines);
    }
}

void AxisPass::run_block(const Call& call, const View& input, const View& output) const {
    const Recipe& steps = recipe(call.direction);
    const bool is_complex = steps.core == Core::complex_forward;
    const SignalType type = is_complex ? complex_type(precision_) : real_type(precision_);
    Shape shape = input.layout.shape;
    shape[-1] = steps.core_length;
    const auto core = cores_.find_or_make(shape, [&] {
        return std::make_shared<const Fourier>(call.operation, device_, type, shape, Axes{-1}, engine_, Input::spent);
    });

    const bool as_columns = keeps_columns(output);
    const View signal = allocate_lines(call.pool, shape, type, as_columns);
    const View spectrum =
        is_complex ? signal : allocate_lines(call.pool, core->spectrum_shape(), complex_type(precision_), as_columns);
    const bool is_inverse = steps.core == Core::real_inverse;
    const View& core_input = is_inverse ? spectrum : signal;
    const View& core_output = is_inverse ? signal : spectrum;

    mixer_->mix(call.queue, steps.before, input, core_input);
    core->run(call.operation, call.queue, is_inverse ? fft::Direction::inverse : fft::Direction::forward, core_input,
              core_output, call.pool);
    mixer_->mix(call.queue, steps.after, core_output, output);
}

// The CPU engine takes columns as they are. The others are best at packed rows, and then build kernels for one layout.
bool AxisPass::keeps_columns(const View& output) const {
    const Layout& layout = output.layout;
    return is_on_cpu_ && rank_of(layout) > 1 && layout.shape[-2] >= least_lines_across &&
           (layout.shape[-1] == 1 || layout.strides[-2] < std::abs(layout.strides[-1]));
}

}  // namespace lamina::detail::toolbox
