// Searches for a schedule, from the cheapest kind to the dearest, and chooses among the engines.
#include "fft/planner/route.hpp"

#include <algorithm>
#include <array>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"
#include "fft/planner/compose.hpp"
#include "fft/planner/staging.hpp"

namespace lamina::detail::planner {
namespace {

// Launches cost less than staging while they are few, or while each has enough to do to hide its cost.
Index most_launches(const Problem& problem) {
    constexpr Index few = 32;
    constexpr Index elements_worth_a_launch = Index{1} << 16;
    return std::max(few, iteration_count(problem.axes) * iteration_count(problem.batch) / elements_worth_a_launch);
}

// The call with one of its batch loops turned into launches.
EngineCall repeated_over(EngineCall call, const Loop& loop) {
    Problem& problem = call.problem;
    call.repeats.push_back(loop);
    problem.input_is_complex_aligned &= loop.input_stride % complex_bytes(problem.precision) == 0;
    problem.output_is_complex_aligned &= loop.output_stride % complex_bytes(problem.precision) == 0;
    problem.batch.erase(std::find(problem.batch.begin(), problem.batch.end(), loop));
    return call;
}

// Cheapest first.
constexpr std::array<Staging, 6> stagings{{
    {Staged::input, Order::like_other_side},
    {Staged::output, Order::like_other_side},
    {Staged::input, Order::rows},
    {Staged::output, Order::rows},
    {Staged::both_in_place, Order::rows},
    {Staged::both, Order::rows},
}};

// The search on one engine. Each function tries the one below it first, and then something dearer.
class Router {
public:
    explicit Router(const FftEngine& engine) : engine_(engine) {}

    Attempt whole(const Reduction& reduction) {
        const std::string cause = cause_of_staging(reduction);
        if (cause.empty()) return scaled(by_any_means(reduction.task), reduction.task);

        // A copy is needed anyway, so look for the one that also gives the engine a layout that it takes.
        const auto solve = [this](const Task& task) { return unstaged(task); };
        std::optional<Staging> least;
        for (const Staging staging : stagings) {
            if (!reduction.input_is_device_visible && !staging.has(Side::input)) continue;
            if (!reduction.output_is_device_visible && !staging.has(Side::output)) continue;
            const std::string reason = least ? message(cause, ", and ", refusal_) : cause;
            if (auto attempt = through_scratch(reduction.task, staging, reason, solve)) {
                return scaled(attempt, reduction.task);
            }
            if (!least) least = staging;
        }
        const auto solve_somehow = [this](const Task& task) { return by_any_means(task); };
        return scaled(through_scratch(reduction.task, *least, cause, solve_somehow), reduction.task);
    }

    // The engine's last refusal. It is of the simplest problem that was tried, so it names the real obstacle.
    const std::string& refusal() const { return refusal_; }

private:
    // What calls for a copy whatever the engine takes. Empty if nothing does.
    static std::string cause_of_staging(const Reduction& reduction) {
        if (!reduction.input_is_device_visible || !reduction.output_is_device_visible) {
            return "only transfers reach that kind of memory on this device";
        }
        return reduction.overlap == Overlap::partial ? "the input and the output overlap, but not in place" : "";
    }

    Attempt by_any_means(const Task& task) {
        if (auto attempt = unstaged(task)) return attempt;

        const std::string reason = refusal_;
        const auto solve = [this](const Task& part) { return unstaged(part); };
        for (const Staging staging : stagings) {
            if (auto attempt = through_scratch(task, staging, reason, solve)) return attempt;
        }

        // Packing did not help, so the obstacle is a length, or a batch that is too tangled between two passes.
        if (task.problem.axes.size() > 1) {
            const Passes passes = split(task, 1);
            return passes.joined(by_any_means(passes.last_axes), by_any_means(passes.other_axes));
        }
        const std::string obstacle = refusal_;
        if (task.problem.kind == TransformKind::complex_to_complex) return from_powers_of_two(task, obstacle, solve);
        return from_complex(task, obstacle, [this](const Task& part) { return by_any_means(part); });
    }

    Attempt unstaged(const Task& loose) {
        const Task task = normalised(loose);
        if (task.problem.in_place && !task.problem.may_overwrite_input) {
            return keeping_row_ends(task, [this](const Task& part) { return unstaged(part); });
        }
        if (auto attempt = in_one_pass(task)) return attempt;

        for (std::size_t count = task.problem.axes.size() - 1; count > 0; --count) {
            const Passes passes = split(task, count);
            if (const auto last = in_one_pass(normalised(passes.last_axes))) {
                return passes.joined(last, unstaged(passes.other_axes));
            }
        }
        return std::nullopt;
    }

    Attempt in_one_pass(const Task& task) {
        const Problem& problem = task.problem;
        const bool has_one_axis = problem.axes.size() == 1;
        if (problem.axes.back().length == 1) return has_one_axis ? of_one_point(task) : std::nullopt;

        if (auto attempt = in_launches(task)) return attempt;
        if (problem.kind == TransformKind::complex_to_real && has_one_axis && problem.may_overwrite_input) {
            return made_hermitian(task, [this](const Task& part) { return in_launches(part); });
        }
        return std::nullopt;
    }

    // Turns batch loops into launches, the shortest first, until the engine takes what is left.
    Attempt in_launches(const Task& task) {
        EngineCall call{task.problem, {}};
        call.problem.scale = task.scale();
        call.problem.input_is_complex_aligned = task.from.is_complex_aligned;
        call.problem.output_is_complex_aligned = task.to.is_complex_aligned;
        if (auto attempt = as_it_stands(task, call)) return attempt;

        std::vector<Loop> loops = task.problem.batch;
        std::stable_sort(loops.begin(), loops.end(),
                         [](const Loop& left, const Loop& right) { return left.length < right.length; });
        const auto affords = [&](const Loop& loop) {
            return iteration_count(call.repeats) * loop.length <= most_launches(task.problem);
        };
        for (auto shortest = loops.begin(); shortest != loops.end() && affords(*shortest); ++shortest) {
            for (auto loop = shortest; loop != loops.end() && affords(*loop); ++loop) {
                if (auto attempt = as_it_stands(task, repeated_over(call, *loop))) return attempt;
            }
            call = repeated_over(call, *shortest);
        }
        return std::nullopt;
    }

    Attempt as_it_stands(const Task& task, EngineCall call) {
        double pending_scale = 1;
        if (call.problem.scale != 1 && !engine_.applies_scale(call.problem)) {
            std::swap(pending_scale, call.problem.scale);
        }
        if (const auto objection = engine_.declines(call.problem)) {
            refusal_ = message(engine_.id(), " declines: ", *objection);
            return std::nullopt;
        }
        Schedule schedule = single(task, {task.from, task.to, std::move(call)});
        schedule.pending_scale = pending_scale;
        return schedule;
    }

    const FftEngine& engine_;
    std::string refusal_;
};

int staged_arrays(const Schedule& schedule) {
    return (schedule.staging_of(Store::input) != nullptr ? 1 : 0) +
           (schedule.staging_of(Store::output) != nullptr ? 1 : 0);
}

std::string staging_reason(const Schedule& schedule) {
    const Step* input = schedule.staging_of(Store::input);
    const Step* output = schedule.staging_of(Store::output);
    if (input != nullptr && output != nullptr && input->staged_because == output->staged_because) {
        return message("the input and the output are staged because ", input->staged_because);
    }
    std::string reason;
    if (input != nullptr) reason += message("the input is staged because ", input->staged_because);
    if (input != nullptr && output != nullptr) reason += "; ";
    if (output != nullptr) reason += message("the output is staged because ", output->staged_because);
    return reason;
}

}  // namespace

Routing route(std::string_view operation, const Reduction& reduction, std::span<FftEngine* const> engines,
              bool allow_staging) {
    std::optional<Routing> best;
    std::string passed_over;
    for (FftEngine* engine : engines) {
        Router router(*engine);
        Attempt attempt = router.whole(reduction);
        const std::string reason = attempt ? staging_reason(*attempt) : router.refusal();
        if (attempt && (!best || staged_arrays(*attempt) < staged_arrays(best->schedule))) {
            const char* separator = reason.empty() || passed_over.empty() ? "" : "; ";
            best = Routing{engine, std::move(*attempt), message(reason, separator, passed_over)};
            if (reason.empty()) break;
        }
        passed_over += message(passed_over.empty() ? "" : "; ", engine->id(), " was passed over, as with it ", reason);
    }

    if (!best) fail<Unsupported>(operation, "no engine can do this transform: ", passed_over);
    if (!allow_staging && staged_arrays(best->schedule) > 0) {
        fail<Unsupported>(operation, "Options::allow_staging is false, but ", best->reason);
    }
    return *std::move(best);
}

}  // namespace lamina::detail::planner
