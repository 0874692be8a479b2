// The entry points of fft::Plan.
#include "core/device/device_state.hpp"
#include "fft/engines/engines.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/plan_state.hpp"

namespace lamina::detail {
namespace {

const PlanState& state_of_plan(const PlanState* plan, std::string_view operation) {
    if (plan == nullptr) refuse_empty_handle(operation, "Plan");
    return *plan;
}

}  // namespace

std::shared_ptr<const PlanState> make_plan(const Device& device, SignalType type, const Shape& signal_shape,
                                           const fft::Options& options) {
    constexpr std::string_view operation = "fft::Plan";
    DeviceState& state = state_of(device, operation);
    require_usable_pool(operation, options.pool, state);
    return std::make_shared<const PlanState>(operation, state, engines_of(state),
                                             planner::specify(operation, type, signal_shape, options), options.pool);
}

Device plan_device(const PlanState* plan) { return state_of_plan(plan, "fft::Plan::device").device().handle(); }

Shape plan_signal_shape(const PlanState* plan) {
    return state_of_plan(plan, "fft::Plan::signal_shape").specification().signal_shape;
}

Shape plan_spectrum_shape(const PlanState* plan) {
    return state_of_plan(plan, "fft::Plan::spectrum_shape").specification().spectrum_shape;
}

void run_plan(const PlanState* plan, fft::Direction direction, const Queue& queue, const View& input,
              const View& output) {
    using namespace std::string_view_literals;
    const auto operation = direction == fft::Direction::forward ? "fft::Plan::forward"sv : "fft::Plan::inverse"sv;
    const PlanState& state = state_of_plan(plan, operation);
    state.run(queue, {operation, direction, input, output, state.pool()});
}

fft::Explanation explain_plan(const PlanState* plan, fft::Direction direction, const View& signal,
                              const View& spectrum) {
    constexpr std::string_view operation = "fft::Plan::explain";
    const PlanState& state = state_of_plan(plan, operation);
    if (direction == fft::Direction::forward)
        return state.explain({operation, direction, signal, spectrum, state.pool()});
    return state.explain({operation, fft::Direction::inverse, spectrum, signal, state.pool()});
}

}  // namespace lamina::detail
