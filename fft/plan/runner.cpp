// Builds a schedule's kernels, and puts its steps on a queue.
#include "fft/plan/runner.hpp"

#include <algorithm>

#include <lamina/detail/transfer.hpp>

#include "core/layout/odometer.hpp"
#include "core/memory/pool_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/log.hpp"
#include "core/transfer/copy.hpp"
#include "core/transfer/runs.hpp"
#include "fft/engines/engines.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/pointwise.hpp"

namespace lamina::detail {

using namespace planner;

namespace {

ByteSpan span_of(const Problem& problem, Side side) {
    return byte_span(layout_of(loops_of(problem, side), side, element_bytes(problem, side)));
}

// The operand that starts `offset` bytes after the origin of `whole`, and has that span.
Operand part_of(const Operand& whole, Index offset, ByteSpan span = {}) {
    const auto start = static_cast<std::size_t>(whole.offset_in_allocation() + offset + span.begin);
    return {{whole.region.memory, start, static_cast<std::size_t>(span.size())}, static_cast<std::size_t>(-span.begin)};
}

void log_staging(const Step& step, const View& input) {
    const Store store = step.from.store == Store::scratch ? step.to.store : step.from.store;
    const char* what = store == Store::input ? "the input" : store == Store::output ? "the output" : "a pass";
    log_line("staged ", what, " of a transform of shape ", input.layout.shape, " on ", input.buffer.device().info().id,
             ": ", step.staged_because);
}

Buffer borrow(std::size_t bytes, const Queue& queue, const std::optional<Pool>& given, const View& input) {
    if (bytes == 0) return {};
    return PoolState::allocate_for(Access::state(scratch_pool(input, given)), bytes, state_of(queue, "fft").timeline());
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
          scratch_(borrow(static_cast<std::size_t>(runner.schedule_.scratch_bytes), queue, pool, input)),
          engine_scratch_(borrow(runner.engine_scratch_bytes_, queue, pool, input)) {}

    void run(const Step& step, const EngineCall& call, const Built& built) const {
        const auto& engine = std::get<BuiltCall>(built);
        Submission submission(queue_);
        const Operand from = touch(submission, step.from.store, call.problem.may_overwrite_input);
        const Operand to = touch(submission, step.to.store, true);
        const backend::Region scratch =
            engine.plan->scratch_bytes() > 0 ? submission.writes(engine_scratch_).region : backend::Region{};
        Odometer at(call.repeats, 0);
        for (Index left = iteration_count(call.repeats); left > 0; --left, at.advance()) {
            engine.plan->run(submission, part_of(from, step.from.offset + at.input_offset(), engine.input_span),
                             part_of(to, step.to.offset + at.output_offset(), engine.output_span), scratch);
        }
    }

    void run(const Step& step, const Pointwise& /*pointwise*/, const Built& built) const {
        std::get<TiledKernel>(built).launch(
            queue_, std::array{view_at(step.to, {}, Side::output, 1), view_at(step.from, {}, Side::input, 1)});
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

Runner::Runner(DeviceState& device, FftEngine& engine, const ReducedCall& call, Schedule schedule, const View& input,
               const View& output)
    : engine_(engine), schedule_(std::move(schedule)) {
    for (const Step& step : schedule_.steps) {
        Built& built = built_.emplace_back();
        if (std::holds_alternative<Pointwise>(step.action)) built = pointwise_kernel(device, step);
        if (const auto* engine_call = std::get_if<EngineCall>(&step.action)) {
            const Problem& problem = engine_call->problem;
            const auto plan = cached_engine_plan(engine, problem);
            engine_scratch_bytes_ = std::max(engine_scratch_bytes_, plan->scratch_bytes());
            built = BuiltCall{plan, span_of(problem, Side::input), span_of(problem, Side::output)};
        }
    }
    build_transfers(device, input, output);
    cost_ = cost_of(schedule_, call, [&](const Step& step) {
        return std::get<BuiltCall>(built_[&step - schedule_.steps.data()]).plan->effort();
    });
}

std::size_t Runner::bytes() const {
    std::size_t total = sizeof(*this);
    for (const Built& built : built_) {
        if (const auto* call = std::get_if<BuiltCall>(&built)) total += call->plan->bytes();
    }
    return total;
}

void Runner::run(const Queue& queue, const View& input, const View& output, const std::optional<Pool>& pool) const {
    for (const Built& built : built_) {
        if (const auto* call = std::get_if<BuiltCall>(&built)) call->plan->prepare_for(queue);
    }
    const Call call(*this, queue, input, output, pool);
    for (std::size_t at = 0; at < built_.size(); ++at) {
        const Step& step = schedule_.steps[at];
        if (!step.staged_because.empty()) log_staging(step, input);
        std::visit([&](const auto& action) { call.run(step, action, built_[at]); }, step.action);
    }
}

std::optional<ImmediateCall> Runner::immediate_call() const {
    if (built_.size() != 1) return std::nullopt;
    const Step& step = schedule_.steps.front();
    const auto* call = std::get_if<EngineCall>(&step.action);
    if (call == nullptr || !call->repeats.empty() || step.from.store != Store::input || step.to.store != Store::output)
        return std::nullopt;
    const auto& owner = std::get<BuiltCall>(built_.front()).plan;
    const ImmediatePlan* plan = owner->immediate();
    if (plan == nullptr) return std::nullopt;
    return ImmediateCall{{owner, plan}, step.from.offset, step.to.offset, call->problem.may_overwrite_input};
}

void Runner::build_transfers(DeviceState& device, const View& input, const View& output) const {
    if (device.abilities().host_execution != nullptr) return;
    const auto address_at = [&](Place place) {
        return place.offset +
               (place.store == Store::scratch ? 0 : address_of(place.store == Store::input ? input : output));
    };
    for (const Step& step : schedule_.steps) {
        if (const auto* copy = std::get_if<Copy>(&step.action)) {
            const Runs runs = runs_of(std::array{layout_of(copy->loops, Side::output, copy->element_size),
                                                 layout_of(copy->loops, Side::input, copy->element_size)});
            if (!runs.nest.axes.empty()) copy_kernel(device, runs, address_at(step.from), address_at(step.to));
        } else if (const auto* clear = std::get_if<Clear>(&step.action)) {
            const Runs runs = runs_of(std::array{layout_of(clear->loops, Side::output, clear->element_size)});
            if (!runs.nest.axes.empty()) fill_kernel(device, runs, std::array{std::byte{0}}, address_at(step.to));
        }
    }
}

fft::Route Runner::route_of(Store store, const View& view) const {
    const Schedule& schedule = schedule_;
    if (schedule.staging_of(store) != nullptr) return fft::Route::staged;
    const bool engine_reaches_it = std::any_of(schedule.steps.begin(), schedule.steps.end(), [&](const Step& step) {
        return std::holds_alternative<EngineCall>(step.action) && (step.from.store == store || step.to.store == store);
    });
    return engine_reaches_it ? engine_.route(region_of(view).offset) : fft::Route::direct;
}

fft::Explanation Runner::explain(const View& input, const View& output) const {
    return {
        .engine = engine_.id(),
        .input = route_of(Store::input, input),
        .output = route_of(Store::output, output),
        .scratch_bytes = static_cast<std::size_t>(schedule_.scratch_bytes) + engine_scratch_bytes_,
        .reason = reason,
        .launches = static_cast<std::size_t>(cost_.launches),
        .passes = static_cast<std::size_t>(cost_.passes),
    };
}

}  // namespace lamina::detail
