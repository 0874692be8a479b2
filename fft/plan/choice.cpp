// Builds candidates in turn, and times them on stand-ins for the caller's arrays.
#include "fft/plan/choice.hpp"

#include <algorithm>

#include <lamina/detail/transfer.hpp>
#include <lamina/errors.hpp>

#include "core/memory/pool_state.hpp"
#include "core/memory/views.hpp"
#include "core/support/log.hpp"
#include "fft/plan/operands.hpp"

namespace lamina::detail {
namespace {

// Zeros in one new buffer, with the layouts and the alignment of these views, and as far apart as they are.
std::vector<View> stand_ins(const Queue& queue, std::vector<View> views, const Pool& pool) {
    Index begin = std::numeric_limits<Index>::max();
    Index end = 0;
    for (View& view : views) {
        view.layout.offset = address_of(view);
        begin = std::min(begin, byte_span(view.layout).begin / 256 * 256);
        end = std::max(end, byte_span(view.layout).end);
    }
    const bool is_visible = is_device_visible(views.front());
    const View whole =
        allocate_view(is_visible ? pool : queue.device().pool(MemoryKind::pinned), {end - begin}, {1, 1});
    clear_view(queue, whole);
    for (View& view : views) {
        view.buffer = whole.buffer;
        view.layout.offset -= begin;
    }
    return views;
}

struct Candidate {
    std::shared_ptr<Runner> runner;
    std::string_view variant;
    double seconds = std::numeric_limits<double>::infinity();
};

planner::Schedule with_variant(planner::Schedule schedule, int variant) {
    for (planner::Step& step : schedule.steps) {
        if (auto* call = std::get_if<planner::EngineCall>(&step.action)) call->problem.variant = variant;
    }
    return schedule;
}

// Keeps only the fastest of the candidates, and gives the times as a clause of its reason.
std::string keep_fastest(std::vector<Candidate>& built, DeviceState& device, const TransformCall& call) {
    const Queue queue(device.handle());
    const Pool pool = scratch_pool(call.input, call.pool);
    const std::vector<View> views =
        may_overlap(call.input, call.output)
            ? stand_ins(queue, {call.input, call.output}, pool)
            : std::vector{stand_ins(queue, {call.input}, pool)[0], stand_ins(queue, {call.output}, pool)[0]};

    // In turns, so that a change of clock speed favours none. The first round also warms them.
    constexpr int rounds = 5;
    constexpr double least_turn_seconds = 1e-4;
    for (int round = 0; round < rounds; ++round) {
        for (Candidate& candidate : built) {
            const auto runs = static_cast<int>(std::clamp(least_turn_seconds / candidate.seconds, 1.0, 100.0));
            const Event start = queue.record();
            for (int run = 0; run < runs; ++run) candidate.runner->run(queue, views[0], views[1], pool);
            candidate.seconds = std::min(candidate.seconds, elapsed(start, queue.record()).count() / runs);
        }
    }
    std::string clause = "measured";
    for (const Candidate& candidate : built) {
        const fft::Explanation how = candidate.runner->explain(call.input, call.output);
        clause += message(&candidate == built.data() ? " " : ", ", candidate.seconds * 1e6, " us for ", how.engine,
                          candidate.variant.empty() ? "" : " ", candidate.variant, " in ", how.launches, " launches");
    }
    built = {*std::ranges::min_element(built, {}, &Candidate::seconds)};
    return clause;
}

}  // namespace

std::shared_ptr<const Runner> build_runner(DeviceState& device, std::span<FftEngine* const> engines,
                                           const planner::ReducedCall& reduced,
                                           const std::vector<planner::Routing>& candidates, const TransformCall& call,
                                           Choice choice) {
    std::vector<Candidate> built;
    std::string notes;
    std::exception_ptr first_error;
    for (const planner::Routing& routing : candidates) {
        FftEngine& engine = *engines[routing.engine];
        const auto variants = choice == Choice::fastest ? engine.variants() : std::span<const std::string_view>();
        try {
            for (int variant = 0; variant < std::max<Index>(std::ssize(variants), 1); ++variant) {
                auto runner = build_with_room(device, [&] {
                    return std::make_shared<Runner>(device, engine, reduced, with_variant(routing.schedule, variant),
                                                    call.input, call.output);
                });
                runner->reason = routing.staging_reason;
                built.push_back({std::move(runner), variants.empty() ? "" : variants[variant]});
            }
            if (choice == Choice::fastest) continue;
            planner::add_clause(built.back().runner->reason, routing.passed_over);
            break;
        } catch (const std::bad_alloc&) {
            throw;  // which may pass, so it must not settle the route
        } catch (const std::exception& error) {
            if (!first_error) first_error = std::current_exception();
            planner::add_clause(notes, message(engine.id(), " failed to plan: ", error.what()));
            log_line(engine.id(), " failed to plan for ", call.operation, ": ", error.what());
        }
    }
    if (built.empty()) std::rethrow_exception(first_error);

    try {
        if (built.size() > 1) planner::add_clause(notes, keep_fastest(built, device, call));
    } catch (const OutOfMemory& error) {
        planner::add_clause(notes, message("the routes were not measured, for lack of memory: ", error.what()));
    }
    planner::add_clause(built.front().runner->reason, notes);
    return built.front().runner;
}

}  // namespace lamina::detail
