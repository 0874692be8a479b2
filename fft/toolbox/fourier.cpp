// Makes and runs the plans within the toolbox's operations.
#include "fft/toolbox/fourier.hpp"

#include <algorithm>

#include <lamina/errors.hpp>
#include <lamina/expressions/expression.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"
#include "core/support/threads.hpp"
#include "fft/plan/operands.hpp"

namespace lamina::detail::toolbox {

Fourier::Fourier(std::string_view operation, DeviceState& device, SignalType type, const Shape& signal_shape,
                 const Axes& axes, fft::Engine engine, Input input)
    : plan_(operation, device,
            planner::specify(
                operation, type, signal_shape,
                {.axes = axes, .norm = fft::Norm::none, .engine = engine, .overwrite_input = input == Input::spent})),
      is_on_cpu_((engine == fft::Engine::automatic ? fft::engines(device.handle()).front() : engine) ==
                 fft::Engine::cpu) {}

void Fourier::run(std::string_view operation, const Queue& queue, fft::Direction direction, const View& input,
                  const View& output, const Pool& pool) const {
    plan_.run(queue, {operation, direction, input, output, pool});
}

void Fourier::run(std::string_view operation, const Queue& queue, fft::Direction direction, const SharedNode& input,
                  const View& output, NodeMap map, const Pool& pool) const {
    const planner::Specification& specification = plan_.specification();
    const bool ends_real = specification.is_real && direction == fft::Direction::inverse;
    plan_.run_fused(
        queue, {operation, direction, input, {output, number_type_of(specification.precision, ends_real)}, map, pool});
}

SharedNode product_of(const SharedNode& left, const SharedNode& right, SignalType result) {
    return operation_node(Operation::multiply, is_complex_signal(result) ? NumberKind::complex : NumberKind::real,
                          {left, right});
}

Index block_bytes(const DeviceState& device) {
    // On the host, a block and its spectrum stay in the cores' own caches. Elsewhere each step is a launch, which
    // needs far more data to pay for itself.
    constexpr Index kibibyte = 1024;
    return device.info().backend == Backend::host ? 256 * kibibyte * thread_count() : 16 * kibibyte * kibibyte;
}

Index balanced_block(Index count, Index most) {
    return count <= 1 ? 1 : divide_up(count, divide_up(count, std::max<Index>(most, 1)));
}

Index block_length(const DeviceState& device, Index count, Index item_bytes) {
    return balanced_block(count, block_bytes(device) / std::max<Index>(item_bytes, 1));
}

void require_shape(std::string_view operation, std::string_view role, const Shape& shape, const Shape& expected) {
    if (shape != expected) fail<InvalidArgument>(operation, role, " has shape ", shape, ", expected ", expected);
}

void require_call(std::string_view operation, const DeviceState& device, const Queue& queue, const View& input,
                  const Shape& input_shape, const View& output, const Shape& output_shape) {
    require_plans_device(operation, "the queue", state_of(queue, operation).device(), device);
    require_array_on(operation, "the input", input, device);
    require_array_on(operation, "the output", output, device);
    require_shape(operation, "input", input.layout.shape, input_shape);
    require_shape(operation, "output", output.layout.shape, output_shape);
    require_writable(operation, "the output", output);
}

}  // namespace lamina::detail::toolbox
