// A copy on one device: by the driver, by the host's threads or by a kernel.
#include <algorithm>
#include <array>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/log.hpp"
#include "core/transfer/copy.hpp"
#include "core/transfer/runs.hpp"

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

void copy_disjoint(const Queue& queue, const View& source, const View& target);

void copy_through_scratch(const Queue& queue, const View& source, const View& target, const Pool& pool,
                          std::string_view reason) {
    log_line("staged a copy of shape ", source.layout.shape, " on ", queue.device().info().id, ": ", reason);
    const View packed = allocate_like(source, pool);
    copy_disjoint(queue, source, packed);
    copy_disjoint(queue, packed, target);
}

void copy_disjoint(const Queue& queue, const View& source, const View& target) {
    const bool is_packed = is_contiguous(source.layout) && is_contiguous(target.layout);
    const bool is_hidden = !is_device_visible(source) && !is_device_visible(target);
    if (is_packed && !is_hidden) return copy_one_run(queue, source, target);
    if (is_tiny_on_host(target)) return copy_tiny(host_address(source), source.layout.strides, target);
    Runs runs = runs_of(std::array{target.layout, source.layout});
    if (is_hidden) return copy_on_host(queue, std::move(runs), source, target);
    if (runs.nest.axes.empty()) return copy_one_run(queue, source, target);

    if (is_device_visible(source) != is_device_visible(target)) {
        const View& on_host = is_device_visible(source) ? target : source;
        const View& on_device = is_device_visible(source) ? source : target;
        const Pool pool = is_contiguous(on_host.layout) ? scratch_pool(on_device) : on_host.buffer.pool();
        return copy_through_scratch(queue, source, target, pool, "a transfer moves one run of bytes");
    }
    DeviceState& device = state_of(queue, "copy").device();
    if (device.abilities().host_execution != nullptr) return copy_on_host(queue, std::move(runs), source, target);
    copy_kernel(device, std::move(runs), address_of(source), address_of(target))
        .launch(queue, std::array{target, source});
}

}  // namespace

Runs runs_of(std::span<const Layout> target_and_source) {
    Runs runs{simplified(nest_of(target_and_source)), target_and_source.front().element_size};
    std::vector<Axis>& axes = runs.nest.axes;
    if (!axes.empty() && std::ranges::count(axes.front().strides, runs.bytes) == std::ssize(target_and_source)) {
        runs.bytes *= axes.front().length;
        axes.erase(axes.begin());
    }
    return runs;
}

void copy_within_device(const Queue& queue, const View& source, const View& target) {
    if (!may_overlap(source, target)) return copy_disjoint(queue, source, target);
    if (same_elements(source, target)) return;
    const Pool pool = is_device_visible(source) ? scratch_pool(source) : source.buffer.pool();
    copy_through_scratch(queue, source, target, pool, "the source and the target overlap");
}

}  // namespace lamina::detail
