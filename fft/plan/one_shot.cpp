// The entry points of the one-shot calls.
#include <lamina/detail/out_of_memory.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/plan.hpp"
#include "fft/plan/plan_cache.hpp"

namespace lamina::detail {
namespace {

std::shared_ptr<const PlanState> one_shot_plan(const OneShot& call, const Queue& queue, const Shape& signal_shape,
                                               const fft::Options& options) {
    DeviceState& device = state_of(queue, call.operation).device();
    require_usable_pool(call.operation, options.pool, device);
    const planner::Specification specification = planner::specify(call.operation, call.type, signal_shape, options);
    return cached_plan<PlanState>(device, specification, 0, [&] {
        return std::make_shared<const PlanState>(call.operation, device, specification);
    });
}

const Shape& checked_shape(const OneShot& call, const Queue& queue, std::string_view role, const View& view) {
    require_on_device(call.operation, role, view, state_of(queue, call.operation).device().handle());
    return view.layout.shape;
}

}  // namespace

void transform_into(const OneShot& call, const Queue& queue, const View& input, const View& output,
                    const fft::Options& options) try {
    const Shape& input_shape = checked_shape(call, queue, "the input", input);
    const Shape& output_shape = checked_shape(call, queue, "the output", output);
    // A spectrum does not tell the length of its real signal. In other calls a mismatch is blamed on the output.
    const bool signal_is_output = call.direction == fft::Direction::inverse && !is_complex_signal(call.type);
    const auto plan = one_shot_plan(call, queue, signal_is_output ? output_shape : input_shape, options);
    plan->run(queue, {call.operation, call.direction, input, output, options.pool});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(call.operation);
}

void transform_fused(OneShot call, const Queue& queue, const SharedNode& input, const TypedView& output, NodeMap map,
                     const fft::Options& options) try {
    const Shape input_shape = expressions::checked_shape(call.operation, input);
    const Shape& output_shape = checked_shape(call, queue, "the output", output.view);
    const bool is_complex = is_complex_signal(call.type);
    if (std::max(input->lane, expressions::traits_of(output.type).lane) == expressions::Lane::f64) {
        call.type = is_complex ? SignalType::c128 : SignalType::f64;
    }
    // A formula is broadcast to the signal's shape, so the output tells that wherever it can.
    const bool signal_is_input =
        is_complex ? std::holds_alternative<TypedView>(input->what) : call.direction == fft::Direction::forward;
    const auto plan = one_shot_plan(call, queue, signal_is_input ? input_shape : output_shape, options);
    plan->run_fused(queue, {call.operation, call.direction, input, output, map, options.pool});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(call.operation);
}

View transform_to_new(const OneShot& call, const Queue& queue, const View& input, std::optional<Index> last_length,
                      const fft::Options& options) try {
    const Shape& input_shape = checked_shape(call, queue, "the input", input);
    const Shape signal_shape =
        last_length ? planner::real_signal_shape(call.operation, input_shape, options.axes, *last_length) : input_shape;
    const auto plan = one_shot_plan(call, queue, signal_shape, options);

    const planner::Specification& specification = plan->specification();
    const Index real = real_bytes(specification.precision);
    View output = allocate_view(options.pool ? *options.pool : input.buffer.pool(),
                                specification.output_shape(call.direction), {last_length ? real : 2 * real, real});
    plan->run(queue, {call.operation, call.direction, input, output, options.pool});
    return output;
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(call.operation);
}

}  // namespace lamina::detail
