// A copy between two devices: pack on one side, move one run of bytes, unpack on the other.
#include <lamina/detail/function_ref.hpp>
#include <lamina/errors.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/block.hpp"
#include "core/memory/external.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/host_bytes.hpp"
#include "core/support/message.hpp"
#include "core/transfer/copy.hpp"
#include "core/transfer/host_transfer.hpp"
#include "core/transfer/runs.hpp"

namespace lamina::detail {
namespace {

// A view, and a queue of its own device.
struct Endpoint {
    const View& view;
    const Queue& queue;

    DeviceState& device() const { return state_of(queue, "copy").device(); }
    bool is_host() const { return device().info().backend == Backend::host; }
    void finish() const { state_of(queue, "copy").finish(); }
};

// A view of another device is reached through that device's service queue. The caller cannot order that queue, so we
// first wait for all work on the view.
Endpoint endpoint_of(const View& view, const Queue& given) {
    Block& block = block_of(view.buffer, "copy");
    if (block.device.handle() == given.device()) return {view, given};
    usage_of(block).wait();
    return {view, block.device.service_queue()};
}

// From the heap and not a pool, since neither argument need be the host's.
View host_scratch_like(const View& view) {
    const auto size = static_cast<std::size_t>(element_count(view.layout.shape) * view.layout.element_size);
    const std::shared_ptr<std::byte> bytes = allocate_host_bytes(size, alignof(std::max_align_t));
    if (!bytes) fail<OutOfMemory>("copy", "no room on the host for ", size, " bytes on their way");
    return {wrap_host_bytes({bytes.get(), size}, [bytes] {}),
            packed_layout(view.layout.shape, view.layout.element_size)};
}

// Blocks until the host may touch the endpoint's memory.
void reach_from_host(const Endpoint& endpoint) {
    // The host has no work to order, and would refuse a write to the const memory that a source may wrap.
    if (!endpoint.is_host()) Submission(endpoint.queue).writes(endpoint.view);
    endpoint.finish();
}

View packed_on_device(const Endpoint& source) {
    if (is_contiguous(source.view.layout)) return source.view;
    View packed = allocate_like(source.view, scratch_pool(source.view));
    copy_within_device(source.queue, source.view, packed);
    return packed;
}

// Blocks. `receive` enqueues the writing of one run.
void unpack_on_device(const Endpoint& target, FunctionRef<void(const View& packed)> receive) {
    const bool in_place = is_contiguous(target.view.layout);
    const View packed = in_place ? target.view : allocate_like(target.view, scratch_pool(target.view));
    receive(packed);
    try {
        if (!in_place) copy_within_device(target.queue, packed, target.view);
    } catch (...) {
        target.finish();  // the run's source is about to go
        throw;
    }
    target.finish();
}

// `source` is on the host, and is packed.
void from_host(const View& source, const Endpoint& target) {
    if (target.is_host() || !is_device_visible(target.view)) {
        reach_from_host(target);
        return copy_on_host(source, target.view);
    }
    unpack_on_device(target, [&](const View& packed) { write_from_host(target.queue, host_address(source), packed); });
}

// `target` is on the host, and is packed.
void to_host(const Endpoint& source, const View& target) {
    if (source.is_host() || !is_device_visible(source.view)) {
        reach_from_host(source);
        return copy_on_host(source.view, target);
    }
    const View packed = packed_on_device(source);
    read_to_host(source.queue, packed, host_address(target));
    source.finish();
}

void from_peer(const Endpoint& source, const Endpoint& target) {
    const View packed = packed_on_device(source);
    const backend::Region from = Submission(source.queue).reads(packed).region;
    source.finish();
    unpack_on_device(target, [&](const View& arrival) {
        Submission submission(target.queue);
        const backend::Region to = submission.writes(arrival).region;
        submission.enqueue_unlocked([&] { submission.queue().copy(from, to); });
    });
}

}  // namespace

void copy_between_devices(const Queue& queue, const View& source, const View& target) {
    const Endpoint from = endpoint_of(source, queue);
    const Endpoint to = endpoint_of(target, queue);
    // The queue may be waiting for an event that guards the other device's view.
    if (!from.is_host() && !to.is_host()) state_of(queue, "copy").finish();

    if (!may_overlap(source, target)) {
        if (from.is_host() && is_contiguous(source.layout)) return from_host(source, to);
        if (to.is_host() && is_contiguous(target.layout)) return to_host(from, target);
        if (to.device().abilities().peer_access != nullptr &&
            from.device().info().backend == to.device().info().backend && source.buffer.kind() == MemoryKind::device &&
            target.buffer.kind() == MemoryKind::device) {
            return from_peer(from, to);
        }
    }
    if (from.is_host()) state_of(queue, "copy").finish();
    const View between = host_scratch_like(source);
    to_host(from, between);
    from_host(between, to);
}

}  // namespace lamina::detail
