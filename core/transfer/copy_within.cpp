// A copy on one device: by the driver, by the host's threads or by a kernel.
#include <array>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/log.hpp"
#include "core/transfer/copy.hpp"
#include "core/transfer/device_walk.hpp"
#include "core/transfer/host_walk.hpp"

namespace lamina::detail {
namespace {

std::span<std::byte> host_bytes_of(backend::Region region) {
    return {region.memory->info().host_address + region.offset, region.size};
}

void copy_one_run(const Queue& queue, const View& source, const View& target) {
    Submission submission(queue);
    const backend::Region from = submission.reads(source).region;
    const backend::Region to = submission.writes(target).region;
    if (!is_device_visible(source)) {
        submission.queue().write(host_bytes_of(from), to);
    } else if (!is_device_visible(target)) {
        submission.queue().read(from, host_bytes_of(to));
    } else {
        submission.queue().copy(from, to);
    }
}

void copy_by_host_call(const Queue& queue, const Walk& walk, const View& source, const View& target) {
    Submission submission(queue);
    submission.reads(source);
    submission.writes(target);
    submission.queue().call(
        [walk, from = host_address(source), to = host_address(target)] { copy_on_host(walk, from, to); });
}

void copy_by_host_task(const Queue& queue, const Walk& walk, const View& source, const View& target) {
    Submission submission(queue);
    const Operand from = submission.reads(source);
    const Operand to = submission.writes(target);
    submission.device().abilities().host_execution->run(submission.queue(), std::array{from.region, to.region},
                                                        [walk, from, to](std::span<std::byte* const> addresses) {
                                                            copy_on_host(walk, addresses[0] + from.origin,
                                                                         addresses[1] + to.origin);
                                                        });
}

void copy_disjoint(const Queue& queue, const View& source, const View& target);

void copy_through_scratch(const Queue& queue, const View& source, const View& target, const Pool& pool,
                          std::string_view reason) {
    log_line("staged a copy of shape ", source.layout.shape, " on ", queue.device().info().id, ": ", reason);
    const View packed = allocate_like(source, pool);
    copy_disjoint(queue, source, packed);
    copy_disjoint(queue, packed, target);
}

void copy_disjoint(const Queue& queue, const View& source, const View& target) {
    const Walk walk = plan_walk(source.layout, target.layout);
    if (!is_device_visible(source) && !is_device_visible(target)) return copy_by_host_call(queue, walk, source, target);
    if (walk.loops.empty()) return copy_one_run(queue, source, target);

    if (is_device_visible(source) != is_device_visible(target)) {
        const View& on_host = is_device_visible(source) ? target : source;
        const View& on_device = is_device_visible(source) ? source : target;
        const Pool pool = is_contiguous(on_host.layout) ? scratch_pool(on_device) : on_host.buffer.pool();
        return copy_through_scratch(queue, source, target, pool, "a transfer moves one run of bytes");
    }
    if (state_of(queue, "copy").device().abilities().host_execution != nullptr) {
        return copy_by_host_task(queue, walk, source, target);
    }
    copy_by_kernel(queue, walk, source, target);
}

}  // namespace

void copy_within_device(const Queue& queue, const View& source, const View& target) {
    if (!may_overlap(source, target)) return copy_disjoint(queue, source, target);
    if (same_elements(source, target)) return;
    const Pool pool = is_device_visible(source) ? scratch_pool(source) : source.buffer.pool();
    copy_through_scratch(queue, source, target, pool, "the source and the target overlap");
}

}  // namespace lamina::detail
