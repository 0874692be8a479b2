// Plans a problem, and starts its subplans with the threads that the setting allows.
#include "fft/engines/cpu/transform.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <thread>

#include "core/support/once.hpp"
#include "core/support/threads.hpp"
#include "fft/engines/cpu/strategy/strategy.hpp"

namespace lamina::detail::cpu {
namespace {

Index footprint_bytes(const Task& task) {
    return task.in_place ? task.spectrum_bytes() : task.bytes(Side::input) + task.bytes(Side::output);
}

SubplanPointer subplan_for(const Task& task) {
    CostModel costs(task.precision, static_cast<Variant>(task.variant));
    return plan_task(task, costs);
}

int processor_count() {
    return made_once([] { return static_cast<int>(std::thread::hardware_concurrency()); });
}

}  // namespace

Transform::Transform(const Problem& problem) : Transform(problem, residence_of(footprint_bytes({problem}))) {}

Transform::Transform(const Problem& problem, Residence residence)
    : Transform(subplan_for({problem, residence, residence}),
                static_cast<Variant>(problem.variant) == Variant::one_thread ? 1 : Team::most_workers) {
    may_stream_ = residence == Residence::memory;
}

Transform::Transform(SubplanPointer subplan, int worker_limit) : subplan_(std::move(subplan)) {
    // A cached plan may run after the thread count was raised, so size its scratch for the most workers that could pay.
    const int possible = std::min(std::max(thread_count(), processor_count()), worker_limit);
    Needs needs;
    for (int workers = 1; workers <= possible; ++workers) needs = needs | subplan_->needs(workers);
    most_workers_ = needs.workers;
    if (needs.scratch_bytes > tuning::stack_scratch_bytes) scratch_bytes_ = needs.scratch_bytes + cache_line_bytes;
}

Transform::~Transform() = default;

void Transform::run(const std::byte* input, std::byte* output, std::byte* scratch) const noexcept {
    alignas(cache_line_bytes) std::array<std::byte, tuning::stack_scratch_bytes> on_stack;
    if (scratch_bytes_ == 0) scratch = on_stack.data();
    scratch += -reinterpret_cast<std::uintptr_t>(scratch) % cache_line_bytes;
    Prefetcher prefetcher;
    if (const int workers = most_workers_ == 1 ? 1 : std::min(most_workers_, thread_count()); workers == 1) {
        subplan_->run(input, output, {scratch, 1, nullptr, prefetcher});
    } else {
        Team::gather(workers, [&](Team& team) { subplan_->run(input, output, {scratch, workers, &team, prefetcher}); });
    }
    if (may_stream_) hwy::FlushStream();
}

}  // namespace lamina::detail::cpu
