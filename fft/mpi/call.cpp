// Chooses the array that holds the resident stage, and runs the exchanges before and after it.
#include "fft/mpi/call.hpp"

#include <algorithm>

#include <lamina/detail/aliasing.hpp>

namespace lamina::detail::distributed {
namespace {

Pool work_pool(const fft::Options& options, const Buffer& input) {
    if (options.pool && options.pool->kind() != MemoryKind::pinned) return *options.pool;
    return input.kind() == MemoryKind::device ? input.pool() : input.device().pool();
}

Pool wire_pool(const fft::Options& options, const Device& device) {
    if (options.pool && options.pool->kind() == MemoryKind::pinned) return *options.pool;
    return device.supports(MemoryKind::pinned) ? device.pool(MemoryKind::pinned) : Device::open("host").pool();
}

Index complex_bytes_of(const View& input, const View& output) {
    return std::max(input.layout.element_size, output.layout.element_size);
}

bool arrays_may_overlap(const View& input, const View& output) {
    return element_count(input.layout.shape) > 0 && element_count(output.layout.shape) > 0 &&
           may_overlap(input, output);
}

// The array for the resident stage: the caller's output or input where that is safe, and else a new work array.
View resident_array(const Schedule& schedule, const fft::Options& options, const View& input, const View& output) {
    const Index element_bytes = complex_bytes_of(input, output);
    if (!arrays_may_overlap(input, output)) {
        if (!schedule.outward && output.layout.element_size == element_bytes) return output;
        if (!schedule.inward && input.layout.element_size == element_bytes && options.overwrite_input &&
            !may_overlap_itself(input.layout)) {
            return input;
        }
    }
    return allocate_view(work_pool(options, input.buffer), schedule.resident.shape, {element_bytes, element_bytes / 2});
}

Index buffer_elements_of(const std::optional<Exchange>& exchange) { return exchange ? exchange->buffer_elements() : 0; }

}  // namespace

Call::Call(const CallContext& context, const Schedule& schedule, const fft::Options& options, const View& input,
           const View& output)
    : context_(context),
      schedule_(schedule),
      input_{input, schedule.input},
      output_{output, schedule.output},
      input_source_(options.overwrite_input && !may_overlap_itself(input.layout) ? Source::expendable : Source::kept),
      sweeps_(can_run_whole() ? std::span(&schedule.whole.value(), 1) : std::span(schedule.sweeps)) {
    const bool exchanges = schedule.inward || schedule.outward;
    if (exchanges || sweeps_.size() > 1) {
        resident_ = {resident_array(schedule, options, input, output), schedule.resident};
    }
    if (exchanges) {
        const Workspace& workspace =
            workspace_.emplace(work_pool(options, input.buffer), wire_pool(options, input.buffer.device()),
                               std::max(buffer_elements_of(schedule.inward), buffer_elements_of(schedule.outward)),
                               complex_bytes_of(input, output));
        if (schedule.inward) inward_.emplace(context_, *schedule.inward, workspace, input_, resident_);
        if (schedule.outward) outward_.emplace(context_, *schedule.outward, workspace, output_, resident_);
    }
    if (options.allow_staging) return;

    // Staging is forbidden, so look for a piece that needs it now, before any array has changed.
    if (inward_) inward_->rehearse();
    for_each_resident_piece([&](const PieceTransform& piece) { context_.transforms.rehearse(piece); });
    if (outward_) outward_->rehearse();
}

void Call::run(Outcome& outcome) {
    if (inward_) inward_->run(outcome);
    outcome.attempt([&] {
        for_each_resident_piece([&](const PieceTransform& piece) { context_.transforms.run(context_.queue, piece); });
    });
    if (outward_) outward_->run(outcome);

    // Even after a failure, no work on the caller's arrays outlives the call.
    Outcome after_failure;
    (outcome.error() ? after_failure : outcome).attempt([&] { context_.queue.finish(); });
}

bool Call::can_run_whole() const {
    if (!schedule_.whole) return false;
    // In pieces, the output of one could overwrite the input of a later one, since no work array lies between them.
    if (schedule_.sweeps.size() == 1 && arrays_may_overlap(input_.view, output_.view)) return true;
    const PieceTransform whole{*schedule_.whole, context_.direction, input_.view, output_.view, input_source_};
    const Index own_bytes = volume(schedule_.resident) * complex_bytes_of(input_.view, output_.view);
    return static_cast<Index>(context_.transforms.rehearse(whole).scratch_bytes) <= own_bytes * 3 / 2;
}

void Call::for_each_resident_piece(FunctionRef<void(const PieceTransform&)> visit) const {
    for (const Sweep& sweep : sweeps_) {
        const bool reads_input = !inward_ && &sweep == &sweeps_.front();
        const bool writes_output = !outward_ && &sweep == &sweeps_.back();
        const Holding& from = reads_input ? input_ : resident_;
        const Holding& to = writes_output ? output_ : resident_;
        for (Index number = 0; number < sweep.tiling.count(); ++number) {
            const Box box = sweep.tiling.piece(schedule_.resident, number);
            visit({sweep, context_.direction, from.part(box), to.part(box),
                   reads_input ? input_source_ : Source::expendable});
        }
    }
}

}  // namespace lamina::detail::distributed
