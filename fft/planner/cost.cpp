// Counts the launches, the passes and the memory traffic of each step.
#include "fft/planner/cost.hpp"

#include <algorithm>

namespace lamina::detail::planner {
namespace {

// A GPU reads and writes memory in sectors of this size.
constexpr Index sector_bytes = 32;
// What one launch leaves unused of an array this small is still in the cache for the next.
constexpr Index cached_bytes = Index{4} << 20;

// The elements that one launch of a step reads, or those that it writes.
struct Footprint {
    std::vector<Loop> loops;
    Side side;
    Index element_bytes;

    Index bytes() const { return iteration_count(loops) * element_bytes; }
    Layout layout() const { return layout_of(loops, side, element_bytes); }

    double traffic_bytes(Index launches) const {
        const Layout elements = layout();
        const std::vector<Axis> axes = simplified(nest_of({&elements, 1})).axes;
        const auto all_bytes = static_cast<double>(launches * bytes());
        if (axes.empty() || launches * bytes() <= cached_bytes) return all_bytes;
        // The data lies in runs of adjacent bytes, and a run that is shorter than a sector wastes the rest of it.
        const bool is_dense = axes[0].strides[0] == element_bytes;
        const Index run = is_dense ? axes[0].length * element_bytes : element_bytes;
        const Index period = !is_dense ? axes[0].strides[0] : axes.size() > 1 ? axes[1].strides[0] : run;
        return all_bytes * static_cast<double>(std::max(std::min(period, sector_bytes), run)) /
               static_cast<double>(run);
    }
};

Footprint footprint_of(const Problem& problem, Side side) {
    return {loops_of(problem, side), side, element_bytes(problem, side)};
}
Footprint footprint_of(const EngineCall& call, Side side) { return footprint_of(call.problem, side); }
Footprint footprint_of(const Copy& copy, Side side) { return {copy.loops, side, copy.element_size}; }
Footprint footprint_of(const Clear& clear, Side /*side*/) { return {clear.loops, Side::output, clear.element_size}; }
Footprint footprint_of(const Pointwise& step, Side side) { return {step.loops, side, step.element_size}; }

// A transfer moves one run of bytes, so any other copy of memory that only transfers reach packs or unpacks too.
Index transfer_launches(const Footprint& from, const Footprint& to) {
    const std::vector<Loop> loops = simplified(from.loops).loops;
    if (loops.empty() || loops == std::vector<Loop>{{loops[0].length, from.element_bytes, from.element_bytes}})
        return 1;
    return 1 + (is_contiguous(from.layout()) ? 0 : 1) + (is_contiguous(to.layout()) ? 0 : 1);
}

}  // namespace

Cost cost_of(const Schedule& schedule, const ReducedCall& call, FunctionRef<Effort(const Step&)> effort_of) {
    const Problem& whole = call.task.problem;
    const Index data_bytes =
        std::min(footprint_of(whole, Side::input).bytes(), footprint_of(whole, Side::output).bytes());
    const auto is_hidden = [&](Place place) {
        return place.store != Store::scratch &&
               !(place.store == Store::input ? call.input_is_device_visible : call.output_is_device_visible);
    };

    Cost cost;
    for (const Step& step : schedule.steps) {
        const auto [from, to] = std::visit(
            [](const auto& action) {
                return std::pair(footprint_of(action, Side::input), footprint_of(action, Side::output));
            },
            step.action);
        const auto* engine_call = std::get_if<EngineCall>(&step.action);
        const Index repeats = engine_call != nullptr ? iteration_count(engine_call->repeats) : 1;
        Effort effort = engine_call != nullptr ? effort_of(step) : Effort{};
        if (is_hidden(step.from) != is_hidden(step.to)) effort.launches = effort.passes = transfer_launches(from, to);

        cost.launches += repeats * effort.launches;
        cost.kernels += repeats * effort.passes;
        if (2 * repeats * to.bytes() >= data_bytes) cost.passes += effort.passes;
        cost.traffic_bytes +=
            static_cast<double>(effort.passes) * (from.traffic_bytes(repeats) + to.traffic_bytes(repeats));
    }
    return cost;
}

Cost cost_of(const Schedule& schedule, const ReducedCall& call, const EngineRules& engine) {
    return cost_of(schedule, call,
                   [&](const Step& step) { return engine.estimate(std::get<EngineCall>(step.action).problem); });
}

}  // namespace lamina::detail::planner
