// Builds a schedule's kernels, and puts its steps on a queue.
#include "fft/plan/runner.hpp"

#include <algorithm>

#include <lamina/detail/transfer.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/support/log.hpp"
#include "core/transfer/copy.hpp"
#include "core/transfer/device_walk.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/plan_cache.hpp"

namespace lamina::detail::planner {
namespace {

ByteSpan span_of(const Problem& problem, Side side) {
    return byte_span(layout_of(loops_of(problem, side), side, element_bytes(problem, side)));
}

// The operand that starts `offset` bytes after the origin of `whole`, and has that span.
Operand part_of(const Operand& whole, Index offset, ByteSpan span = {}) {
    const auto start = static_cast<std::size_t>(whole.offset_in_allocation() + offset + span.begin);
    return {{whole.region.memory, start, static_cast<std::size_t>(span.size())}, static_cast<std::size_t>(-span.begin)};
}

// Calls `visit` with the input's and the output's offset for each iteration.
template <class Visit>
void for_each_iteration(std::span<const Loop> loops, Index input, Index output, const Visit& visit) {
    if (loops.empty()) return visit(input, output);
    const Loop& loop = loops.front();
    for (Index at = 0; at < loop.length; ++at) {
        for_each_iteration(loops.subspan(1), input + at * loop.input_stride, output + at * loop.output_stride, visit);
    }
}

void log_staging(const Step& step, const View& input) {
    const Store store = step.from.store == Store::scratch ? step.to.store : step.from.store;
    const char* what = store == Store::input ? "the input" : store == Store::output ? "the output" : "a pass";
    log_line("staged ", what, " of a transform of shape ", input.layout.shape, " on ", input.buffer.device().info().id,
             ": ", step.staged_because);
}

Buffer borrow(std::size_t bytes, const std::optional<Pool>& given, const View& input) {
    return bytes == 0 ? Buffer{} : scratch_pool(input, given).allocate(bytes);
}

}  // namespace

// The memory of one call, and each kind of step on it.
class Runner::Call {
public:
    Call(const Runner& runner, const Queue& queue, const View& input, const View& output,
         const std::optional<Pool>& pool)
        : queue_(queue),
          input_(input),
          output_(output),
          scratch_(borrow(static_cast<std::size_t>(runner.routing_.schedule.scratch_bytes), pool, input)),
          engine_scratch_(borrow(runner.engine_scratch_bytes_, pool, input)) {}

    void run(const Step& step, const EngineCall& call, const Built& built) const {
        const auto& engine = std::get<BuiltCall>(built);
        Submission submission(queue_);
        const Operand from = touch(submission, step.from.store, call.problem.may_overwrite_input);
        const Operand to = touch(submission, step.to.store, true);
        const backend::Region scratch =
            engine.plan->scratch_bytes() > 0 ? submission.writes(engine_scratch_).region : backend::Region{};
        for_each_iteration(call.repeats, step.from.offset, step.to.offset, [&](Index input, Index output) {
            engine.plan->run(submission, part_of(from, input, engine.input_span),
                             part_of(to, output, engine.output_span), scratch);
        });
    }

    void run(const Step& step, const Pointwise& /*pointwise*/, const Built& built) const {
        Submission submission(queue_);
        const Operand from = touch(submission, step.from.store, false);
        const Operand to = touch(submission, step.to.store, true);
        std::get<PointwiseKernel>(built).run(submission, part_of(from, step.from.offset), part_of(to, step.to.offset));
    }

    void run(const Step& step, const Copy& copy, const Built& /*built*/) const {
        copy_within_device(queue_, view_at(step.from, copy.loops, Side::input, copy.element_size),
                           view_at(step.to, copy.loops, Side::output, copy.element_size));
    }

    void run(const Step& step, const Clear& clear, const Built& /*built*/) const {
        clear_view(queue_, view_at(step.to, clear.loops, Side::output, clear.element_size));
    }

private:
    const View& array(Store store) const { return store == Store::input ? input_ : output_; }

    Operand touch(Submission& submission, Store store, bool writes) const {
        if (store == Store::scratch) return submission.writes(scratch_);
        return writes ? submission.writes(array(store)) : submission.reads(array(store));
    }

    View view_at(Place place, const std::vector<Loop>& loops, Side side, Index element_size) const {
        if (place.store == Store::scratch) return {scratch_, layout_of(loops, side, element_size, place.offset)};
        const View& whole = array(place.store);
        return {whole.buffer, layout_of(loops, side, element_size, whole.layout.offset + place.offset)};
    }

    const Queue& queue_;
    const View& input_;
    const View& output_;
    Buffer scratch_;
    Buffer engine_scratch_;
};

Runner::Runner(DeviceState& device, Routing routing) : routing_(std::move(routing)) {
    for (const Step& step : routing_.schedule.steps) {
        if (const auto* call = std::get_if<BuiltCall>(&built_.emplace_back(build(device, step)))) {
            engine_scratch_bytes_ = std::max(engine_scratch_bytes_, call->plan->scratch_bytes());
        }
    }
}

Runner::Built Runner::build(DeviceState& device, const Step& step) const {
    if (const auto* call = std::get_if<EngineCall>(&step.action)) {
        return BuiltCall{cached_engine_plan(*routing_.engine, call->problem), span_of(call->problem, Side::input),
                         span_of(call->problem, Side::output)};
    }
    if (const auto* pointwise = std::get_if<Pointwise>(&step.action)) return PointwiseKernel(device, *pointwise);
    return {};
}

void Runner::run(const Queue& queue, const View& input, const View& output, const std::optional<Pool>& pool) const {
    const Call call(*this, queue, input, output, pool);
    for (std::size_t at = 0; at < built_.size(); ++at) {
        const Step& step = routing_.schedule.steps[at];
        if (!step.staged_because.empty()) log_staging(step, input);
        std::visit([&](const auto& action) { call.run(step, action, built_[at]); }, step.action);
    }
}

void Runner::prepare_transfers(DeviceState& device, const View& input, const View& output) const {
    const auto address_of = [&](Place place) {
        if (place.store == Store::scratch) return place.offset;
        return place.offset + static_cast<Index>(position_of(place.store == Store::input ? input : output).byte);
    };
    for (const Step& step : routing_.schedule.steps) {
        if (const auto* copy = std::get_if<Copy>(&step.action)) {
            prepare_copy(device, layout_of(copy->loops, Side::input, copy->element_size, address_of(step.from)),
                         layout_of(copy->loops, Side::output, copy->element_size, address_of(step.to)));
        } else if (const auto* clear = std::get_if<Clear>(&step.action)) {
            prepare_clear(device, layout_of(clear->loops, Side::output, clear->element_size, address_of(step.to)));
        }
    }
}

fft::Route Runner::route_of(Store store, const View& view) const {
    const Schedule& schedule = routing_.schedule;
    if (schedule.staging_of(store) != nullptr) return fft::Route::staged;
    const bool engine_reaches_it = std::any_of(schedule.steps.begin(), schedule.steps.end(), [&](const Step& step) {
        return std::holds_alternative<EngineCall>(step.action) && (step.from.store == store || step.to.store == store);
    });
    return engine_reaches_it ? routing_.engine->route(region_of(view).offset) : fft::Route::direct;
}

fft::Explanation Runner::explain(const View& input, const View& output) const {
    return {
        .engine = routing_.engine->id(),
        .input = route_of(Store::input, input),
        .output = route_of(Store::output, output),
        .scratch_bytes = static_cast<std::size_t>(routing_.schedule.scratch_bytes) + engine_scratch_bytes_,
        .reason = routing_.reason,
    };
}

}  // namespace lamina::detail::planner
