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

// Keeps only the fastest of the runners, and gives the times as a clause of its reason.
std::string keep_fastest(std::vector<std::shared_ptr<Runner>>& runners, DeviceState& device,
                         const TransformCall& call) {
    const Queue queue(device.handle());
    const Pool pool = scratch_pool(call.input, call.pool);
    const std::vector<View> views =
        may_overlap(call.input, call.output)
            ? stand_ins(queue, {call.input, call.output}, pool)
            : std::vector{stand_ins(queue, {call.input}, pool)[0], stand_ins(queue, {call.output}, pool)[0]};

    // In turns, so that a change of clock speed favours none. The first round also warms them.
    constexpr int rounds = 5;
    std::vector<double> seconds(runners.size(), std::numeric_limits<double>::infinity());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < runners.size(); ++index) {
            const Event start = queue.record();
            runners[index]->run(queue, views[0], views[1], pool);
            seconds[index] = std::min(seconds[index], elapsed(start, queue.record()).count());
        }
    }
    std::string clause = "measured";
    for (std::size_t index = 0; index < runners.size(); ++index) {
        const fft::Explanation how = runners[index]->explain(call.input, call.output);
        clause += message(index == 0 ? " " : ", ", seconds[index] * 1e6, " us for ", how.engine, " in ", how.launches,
                          " launches");
    }
    runners = {runners[std::ranges::min_element(seconds) - seconds.begin()]};
    return clause;
}

}  // namespace

std::shared_ptr<const Runner> build_runner(DeviceState& device, std::span<FftEngine* const> engines,
                                           const planner::ReducedCall& reduced,
                                           const std::vector<planner::Routing>& candidates, const TransformCall& call,
                                           Choice choice) {
    std::vector<std::shared_ptr<Runner>> runners;
    std::string notes;
    std::exception_ptr first_error;
    for (const planner::Routing& routing : candidates) {
        FftEngine& engine = *engines[routing.engine];
        try {
            runners.push_back(build_with_room(device, [&] {
                return std::make_shared<Runner>(device, engine, reduced, routing.schedule, call.input, call.output);
            }));
            runners.back()->reason = routing.staging_reason;
            if (choice == Choice::fastest) continue;
            planner::add_clause(runners.back()->reason, routing.passed_over);
            break;
        } catch (const std::exception& error) {
            if (!first_error) first_error = std::current_exception();
            planner::add_clause(notes, message(engine.id(), " failed to plan: ", error.what()));
            log_line(engine.id(), " failed to plan for ", call.operation, ": ", error.what());
        }
    }
    if (runners.empty()) std::rethrow_exception(first_error);

    try {
        if (runners.size() > 1) planner::add_clause(notes, keep_fastest(runners, device, call));
    } catch (const OutOfMemory& error) {
        planner::add_clause(notes, message("the routes were not measured, for lack of memory: ", error.what()));
    }
    planner::add_clause(runners.front()->reason, notes);
    return runners.front();
}

}  // namespace lamina::detail
