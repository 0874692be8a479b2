// The entry points of the cosine and sine transforms.
#include <lamina/detail/out_of_memory.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/plan_cache.hpp"
#include "fft/toolbox/trigonometric/state.hpp"

namespace lamina::detail::toolbox {
namespace {

struct TrigonometricNames {
    std::string_view plan;
    std::string_view device;
    std::string_view shape;
    std::string_view forward;
    std::string_view inverse;
};

constexpr TrigonometricNames names_of(Wave wave) {
    if (wave == Wave::cosine) {
        return {"fft::DctPlan", "fft::DctPlan::device", "fft::DctPlan::shape", "fft::DctPlan::forward",
                "fft::DctPlan::inverse"};
    }
    return {"fft::DstPlan", "fft::DstPlan::device", "fft::DstPlan::shape", "fft::DstPlan::forward",
            "fft::DstPlan::inverse"};
}

// Tells the eight transforms apart. Every unknown type has the key 0, under which no plan is ever kept.
int variant_of(TrigonometricKind kind) {
    if (kind.type < 1 || kind.type > 4) return 0;
    return kind.wave == Wave::cosine ? kind.type : -kind.type;
}

}  // namespace

std::shared_ptr<const TrigonometricState> make_trigonometric(const Device& device, TrigonometricKind kind,
                                                             const Shape& shape, const fft::Options& options) try {
    const std::string_view operation = names_of(kind.wave).plan;
    DeviceState& state = state_of(device, operation);
    require_usable_pool(operation, options.pool, state);
    return std::make_shared<const TrigonometricState>(
        operation, state, kind, planner::specify(operation, kind.signal, shape, options), options.pool);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(names_of(kind.wave).plan);
}

Device trigonometric_device(const TrigonometricState* plan, Wave wave) {
    return checked_plan(plan, names_of(wave).device).device().handle();
}

Shape trigonometric_shape(const TrigonometricState* plan, Wave wave) {
    return checked_plan(plan, names_of(wave).shape).shape();
}

void run_trigonometric(const TrigonometricState* plan, Wave wave, fft::Direction direction, const Queue& queue,
                       const View& input, const View& output) try {
    const auto operation = direction == fft::Direction::forward ? names_of(wave).forward : names_of(wave).inverse;
    const TrigonometricState& state = checked_plan(plan, operation);
    state.run(queue, {operation, direction, input, output, state.pool()});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(names_of(wave).plan);
}

void trigonometric_into(std::string_view operation, TrigonometricKind kind, fft::Direction direction,
                        const Queue& queue, const View& input, const View& output, const fft::Options& options) try {
    DeviceState& device = state_of(queue, operation).device();
    require_on_device(operation, "the input", input, device.handle());
    require_usable_pool(operation, options.pool, device);
    const planner::Specification specification = planner::specify(operation, kind.signal, input.layout.shape, options);
    const auto plan = cached_plan<TrigonometricState>(device, specification, variant_of(kind), [&] {
        return std::make_shared<const TrigonometricState>(operation, device, kind, specification);
    });
    plan->run(queue, {operation, direction, input, output, options.pool});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(operation);
}

}  // namespace lamina::detail::toolbox
