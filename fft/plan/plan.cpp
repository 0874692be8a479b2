// The entry points of fft::Plan, and the way that a call takes: check, reduce, route, run.
#include "fft/plan/plan.hpp"

#include <lamina/detail/out_of_memory.hpp>
#include <lamina/errors.hpp>

#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "fft/engines/engines.hpp"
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
planner::Arrangement arrangement_of(const TransformCall& call, Precision precision) {
    const backend::Position input = position_of(call.input);
    const backend::Position output = position_of(call.output);
    const std::uint64_t alignment_mask = static_cast<std::uint64_t>(complex_bytes(precision)) - 1;

    auto aliasing = planner::Aliasing::same_start;
    if (input != output)
        aliasing = may_overlap(call.input, call.output) ? planner::Aliasing::elsewhere : planner::Aliasing::none;
    return {call.direction,
            aliasing,
            {call.input.layout.strides, (input.byte & alignment_mask) == 0, is_device_visible(call.input)},
            {call.output.layout.strides, (output.byte & alignment_mask) == 0, is_device_visible(call.output)}};
}

const PlanState& state_of_plan(const PlanState* plan, std::string_view operation) {
    if (plan == nullptr) refuse_empty_handle(operation, "Plan");
    return *plan;
}

}  // namespace

void PlanState::run(const Queue& queue, const TransformCall& call) const {
    if (queue && &Access::state(queue)->device() == &device_ && shortcuts_.try_run(device_, call)) return;

    require_plans_device(call.operation, "the queue", state_of(queue, call.operation).device(), device_);
    check(call);
    if (has_no_elements(call.output)) return;
    const auto runner = runner_for(call);
    shortcuts_.add(call, specification_.precision, *runner);
    runner->run(queue, call.input, call.output, call.pool);
}

std::shared_ptr<const Runner> PlanState::runner_for(const TransformCall& call) const {
    // Reducing and routing depend on the arrangement alone, so a call like an earlier one skips them.
    const planner::Arrangement arrangement = arrangement_of(call, specification_.precision);
    return runners_.find_or_make(arrangement,
                                 [&] { return route(planner::reduce(specification_, arrangement), call); });
}

fft::Explanation PlanState::explain(const TransformCall& call) const {
    check(call);
    if (has_no_elements(call.output)) return {engines_.front()->id(), fft::Route::direct, fft::Route::direct, 0, {}};
    const auto runner = runner_for(call);
    runner->build_transfers(device_, call.input, call.output);
    return runner->explain(call.input, call.output);
}

void PlanState::check(const TransformCall& call) const {
    require_array_on(call.operation, "the input", call.input, device_);
    require_array_on(call.operation, "the output", call.output, device_);
    planner::check_shapes(call.operation, specification_, call.direction, call.input.layout.shape,
                          call.output.layout.shape);
    require_writable(call.operation, "the output", call.output);
}

std::shared_ptr<const Runner> PlanState::route(const planner::ReducedCall& reduced, const TransformCall& call) const {
    const std::vector<const EngineRules*> rules(engines_.begin(), engines_.end());
    const auto candidates = planner::route(call.operation, reduced, rules, specification_.allow_staging);
    return build_runner(device_, engines_, reduced, candidates, call,
                        specification_.measure ? Choice::fastest : Choice::first);
}

PlanState::PlanState(std::string_view operation, DeviceState& device, const planner::Specification& specification,
                     std::optional<Pool> pool, std::span<FftEngine* const> engines)
    : device_(device),
      specification_(specification),
      pool_(std::move(pool)),
      engines_(
          allowed_engines(operation, device, engines.empty() ? engines_of(device) : engines, specification.engine)) {
    if (specification.precision == Precision::f64 && !device.info().has_double) {
        fail<Unsupported>(operation, device.info().id, " (", device.info().name, ") has no double precision");
    }
}

std::shared_ptr<const PlanState> make_plan(const Device& device, SignalType type, const Shape& signal_shape,
                                           const fft::Options& options) try {
    constexpr std::string_view operation = "fft::Plan";
    DeviceState& state = state_of(device, operation);
    require_usable_pool(operation, options.pool, state);
    return std::make_shared<const PlanState>(operation, state, planner::specify(operation, type, signal_shape, options),
                                             options.pool);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::Plan");
}

Device plan_device(const PlanState* plan) { return state_of_plan(plan, "fft::Plan::device").device().handle(); }

Shape plan_signal_shape(const PlanState* plan) {
    return state_of_plan(plan, "fft::Plan::signal_shape").specification().signal_shape;
}

Shape plan_spectrum_shape(const PlanState* plan) {
    return state_of_plan(plan, "fft::Plan::spectrum_shape").specification().spectrum_shape;
}

void run_plan(const PlanState* plan, fft::Direction direction, const Queue& queue, const View& input,
              const View& output) try {
    using namespace std::string_view_literals;
    const auto operation = direction == fft::Direction::forward ? "fft::Plan::forward"sv : "fft::Plan::inverse"sv;
    const PlanState& state = state_of_plan(plan, operation);
    state.run(queue, {operation, direction, input, output, state.pool()});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::Plan");
}

void run_fused(const PlanState* plan, fft::Direction direction, const Queue& queue, const SharedNode& input,
               const TypedView& output, NodeMap map) try {
    const std::string_view operation =
        direction == fft::Direction::forward ? "fft::Plan::forward" : "fft::Plan::inverse";
    const PlanState& state = state_of_plan(plan, operation);
    state.run_fused(queue, {operation, direction, input, output, map, state.pool()});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::Plan");
}

fft::Explanation explain_fused(const PlanState* plan, fft::Direction direction, const SharedNode& input,
                               const SharedNode& output, NodeMap map) try {
    constexpr std::string_view operation = "fft::Plan::explain";
    const PlanState& state = state_of_plan(plan, operation);
    return state.explain_fused({operation, direction, input, std::get<TypedView>(output->what), map, state.pool()});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::Plan::explain");
}

void refuse_to_explain(fft::Direction direction) {
    const bool is_forward = direction == fft::Direction::forward;
    fail<InvalidArgument>("fft::Plan::explain", "these arguments make no ", is_forward ? "forward" : "inverse",
                          " call: the signal comes first and the spectrum second, whichever the direction, and the ",
                          is_forward ? "spectrum" : "signal", " is the output");
}

fft::Explanation explain_plan(const PlanState* plan, fft::Direction direction, const View& signal,
                              const View& spectrum) try {
    constexpr std::string_view operation = "fft::Plan::explain";
    const PlanState& state = state_of_plan(plan, operation);
    if (direction == fft::Direction::forward)
        return state.explain({operation, direction, signal, spectrum, state.pool()});
    return state.explain({operation, fft::Direction::inverse, spectrum, signal, state.pool()});
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::Plan::explain");
}

}  // namespace lamina::detail
