// Joins schedules.
#include "fft/planner/schedule.hpp"

#include <algorithm>
#include <utility>

namespace lamina::detail::planner {

const Step* Schedule::staging_of(Store store) const {
    for (const Step& step : steps) {
        if (!step.staged_because.empty() && (step.from.store == store || step.to.store == store)) return &step;
    }
    return nullptr;
}

Schedule single(const Task& task, const Step& step) { return {{step}, task.scratch_bytes}; }

Attempt sequence(std::initializer_list<Attempt> parts) {
    Schedule whole;
    for (const Attempt& part : parts) {
        if (!part) return std::nullopt;
        for (const Step& step : part->steps) whole.steps.push_back(step);
        whole.scratch_bytes = std::max(whole.scratch_bytes, part->scratch_bytes);
        whole.pending_scale *= part->pending_scale;
    }
    return whole;
}

Attempt scaled(Attempt attempt, const Task& task) {
    if (!attempt || attempt->pending_scale == 1) return attempt;
    const Problem& problem = task.problem;

    LoopNest nest = simplified(loops_between(problem, problem, Side::output));
    const Place place = task.to.moved(nest.output_shift, problem.precision);
    const Pointwise kernel{.kernel = Pointwise::Kernel::scale,
                           .precision = problem.precision,
                           .loops = std::move(nest.loops),
                           .element_size = element_bytes(problem, Side::output),
                           .scale = std::exchange(attempt->pending_scale, 1)};
    return sequence({attempt, single(task, {place, place, kernel})});
}

}  // namespace lamina::detail::planner
