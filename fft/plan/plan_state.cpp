// Takes a call through its four steps.
#include "fft/plan/plan_state.hpp"

#include <lamina/errors.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/pool_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/message.hpp"
#include "fft/plan/operands.hpp"

namespace lamina::detail {
namespace {

std::vector<FftEngine*> allowed_engines(std::string_view operation, DeviceState& device,
                                        std::span<FftEngine* const> engines, fft::Engine wanted) {
    std::vector<FftEngine*> allowed;
    std::string names;
    for (FftEngine* engine : engines) {
        if (wanted == fft::Engine::automatic || wanted == engine->id()) allowed.push_back(engine);
        names += message(names.empty() ? "" : ", ", engine->id());
    }
    if (allowed.empty()) {
        fail<Unsupported>(operation, "engine ", wanted, " cannot run on ", device.info().id, ", which has ",
                          names.empty() ? "no engine in this build" : names);
    }
    return allowed;
}

// For arrays that have elements.
planner::Arrangement arrangement_of(const PlanState::Call& call, Precision precision) {
    const backend::Position input = position_of(call.input);
    const backend::Position output = position_of(call.output);
    const std::uint64_t alignment_mask = static_cast<std::uint64_t>(complex_bytes(precision)) - 1;

    auto contact = planner::Contact::same_start;
    if (input != output)
        contact = may_overlap(call.input, call.output) ? planner::Contact::elsewhere : planner::Contact::none;
    return {call.direction,
            contact,
            {call.input.layout.strides, (input.byte & alignment_mask) == 0, is_device_visible(call.input)},
            {call.output.layout.strides, (output.byte & alignment_mask) == 0, is_device_visible(call.output)}};
}

}  // namespace

PlanState::PlanState(std::string_view operation, DeviceState& device, std::span<FftEngine* const> engines,
                     const planner::Specification& specification, std::optional<Pool> pool)
    : device_(device),
      specification_(specification),
      pool_(std::move(pool)),
      engines_(allowed_engines(operation, device, engines, specification.engine)) {
    if (specification.precision == Precision::f64 && !device.info().has_double) {
        fail<Unsupported>(operation, device.info().id, " (", device.info().name, ") has no double precision");
    }
}

void PlanState::run(const Queue& queue, const Call& call) const {
    require_plans_device(call.operation, "the queue", state_of(queue, call.operation).device(), device_);
    if (const auto runner = runner_for(call)) runner->run(queue, call.input, call.output, call.pool);
}

fft::Explanation PlanState::explain(const Call& call) const {
    const auto runner = runner_for(call);
    if (!runner) return {engines_.front()->id(), fft::Route::direct, fft::Route::direct, 0, {}};
    runner->prepare_transfers(device_, call.input, call.output);
    return runner->explain(call.input, call.output);
}

std::shared_ptr<const planner::Runner> PlanState::runner_for(const Call& call) const {
    check(call);
    if (has_no_elements(call.output)) return nullptr;

    // Reducing and routing depend on the arrangement alone, so a call like an earlier one skips them.
    const planner::Arrangement arrangement = arrangement_of(call, specification_.precision);
    return runners_.find_or_make(arrangement, [&] {
        const planner::Reduction reduction = planner::reduce(specification_, arrangement);
        return build(planner::route(call.operation, reduction, engines_, specification_.allow_staging), call);
    });
}

// Everything is built before the first step runs, so that a refusal changes no array.
std::shared_ptr<const planner::Runner> PlanState::build(const planner::Routing& routing, const Call& call) const {
    const auto attempt = [&] {
        auto runner = std::make_shared<const planner::Runner>(device_, routing);
        runner->prepare_transfers(device_, call.input, call.output);
        return runner;
    };
    try {
        return attempt();
    } catch (const OutOfMemory&) {
        // Tables and kernels come from the driver, whose memory may all lie idle in pools.
        for (const auto& pool : device_.live_pools.live()) pool->trim();
        return attempt();
    }
}

void PlanState::check(const Call& call) const {
    require_array_on(call.operation, "the input", call.input, device_);
    require_array_on(call.operation, "the output", call.output, device_);
    planner::check_shapes(call.operation, specification_, call.direction, call.input.layout.shape,
                          call.output.layout.shape);
    require_writable(call.operation, "the output", call.output);
}

}  // namespace lamina::detail
