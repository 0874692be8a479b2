// Checks a cosine or sine transform, and runs its passes one after another.
#include "fft/toolbox/trigonometric/state.hpp"

#include <lamina/detail/transfer.hpp>
#include <lamina/errors.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/support/message.hpp"
#include "fft/plan/operands.hpp"

namespace lamina::detail::toolbox {

TrigonometricState::TrigonometricState(std::string_view operation, DeviceState& device, TrigonometricKind kind,
                                       const planner::Specification& specification, std::optional<Pool> pool)
    : device_(device), specification_(specification), pool_(std::move(pool)) {
    if (kind.type < 1 || kind.type > 4) {
        fail<InvalidArgument>(operation, "type ", kind.type, " is unknown, expected 1, 2, 3 or 4");
    }
    for (const Index axis : specification.axes) {
        if (kind.wave == Wave::cosine && kind.type == 1 && shape()[axis] == 1) {
            fail<InvalidArgument>(operation, "a DCT-I (type 1) needs at least 2 points, but axis ", axis, " of shape ",
                                  shape(), " has length 1");
        }
    }
    // Refuses an engine or a precision that the device lacks now, and not halfway through a call.
    const Fourier probe(operation, device, kind.signal, shape(), specification.axes, specification.engine, Input::kept);
    if (element_count(shape()) == 0) return;
    for (const Index axis : specification.axes)
        passes_.emplace_back(device, kind, specification, axis, probe.is_on_cpu());
}

std::size_t TrigonometricState::bytes() const {
    std::size_t total = 0;
    for (const AxisPass& pass : passes_) total += pass.bytes();
    return total;
}

void TrigonometricState::run(const Queue& queue, const TransformCall& call) const {
    require_call(call.operation, device_, queue, call.input, shape(), call.output, shape());
    if (passes_.empty()) return;

    const Pool pool = scratch_pool(call.input, call.pool);
    View source = call.input;
    View target = call.output;
    if (!is_device_visible(source) || !is_device_visible(target)) {
        if (!specification_.allow_staging) {
            fail<Unsupported>(call.operation, "allow_staging is false, but the ",
                              is_device_visible(source) ? "output" : "input", " must be staged, because kernels on ",
                              device_.info().id, " cannot reach its memory");
        }
        if (!is_device_visible(target)) target = allocate_like(target, pool);
        if (!is_device_visible(source)) {
            copy_view(queue, source, target);
            source = target;
        }
    }
    for (const AxisPass& pass : passes_) {
        pass.run({call.operation, call.direction, queue, pool}, source, target);
        source = target;
    }
    if (target != call.output) copy_view(queue, target, call.output);
}

}  // namespace lamina::detail::toolbox
