// A GPU's copy engine reaches only pinned memory. So a large run of pageable memory goes in pieces through two pinned
// bounce buffers: the host's threads fill or empty one while the other crosses the bus.
#include "core/transfer/host_transfer.hpp"

#include <utility>

#include "core/device/device_state.hpp"
#include "core/memory/pool_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/runs.hpp"

namespace lamina::detail {
namespace {

constexpr std::size_t piece_bytes = std::size_t{4} << 20;

// Calls `move` with the bytes of the view that start at `offset`.
void enqueue_transfer(const Queue& queue, const View& view, Touch touch, std::size_t offset, std::size_t bytes,
                      FunctionRef<void(backend::Queue&, backend::Region)> move) {
    Submission submission(queue);
    const backend::Region all = (touch == Touch::read ? submission.reads(view) : submission.writes(view)).region;
    submission.enqueue_unlocked([&] { move(submission.queue(), {all.memory, all.offset + offset, bytes}); });
}

// The pinned memory that a piece goes through, and where the piece starts in the run.
using PieceWork = FunctionRef<void(std::span<std::byte> pinned, std::size_t offset)>;

// Calls `start` for each piece in turn, and `end` once what `start` enqueued has run, with two pieces under way at a
// time. Returns false, having called neither, if the run should go in one transfer or there is no pinned memory.
bool try_in_pieces(const Queue& queue, const std::byte* on_host, std::size_t bytes, PieceWork start, PieceWork end) {
    QueueState& state = state_of(queue, "copy");
    const bool pays = bytes > piece_bytes && state.device().driver().wants_bounce_buffer(on_host);
    const Buffer pinned =
        pays ? PoolState::try_allocate(Access::state(state.device().bounce_pool()), 2 * piece_bytes) : Buffer();
    // Earlier work may still write the host's bytes. And on OpenCL, other users of the view's allocation wait for the
    // driver's call, which in turn may wait until the queue is empty.
    if (pinned || state.device().traits().allocations_are_indivisible) state.finish();
    if (!pinned) return false;

    std::byte* const buffers = host_address({pinned, {{pinned.size()}, {1}, 0, 1}});
    const auto visit = [&](PieceWork work, std::size_t offset) {
        work({buffers + offset % pinned.size(), std::min(piece_bytes, bytes - offset)}, offset);
    };
    try {
        std::unique_ptr<backend::Event> previous;
        for (std::size_t offset = 0; offset < bytes + piece_bytes; offset += piece_bytes) {
            if (offset < bytes) visit(start, offset);
            const auto awaited = std::exchange(previous, state.driver().record(backend::Timing::off));
            if (!awaited) continue;
            awaited->wait();
            visit(end, offset - piece_bytes);
        }
    } catch (...) {
        state.finish();  // the bounce buffers are about to go back to their pool
        throw;
    }
    return true;
}

}  // namespace

void write_from_host(const Queue& queue, const std::byte* source, const View& target) {
    const auto write = [&](std::span<const std::byte> bytes, std::size_t offset) {
        enqueue_transfer(queue, target, Touch::exclusive, offset, bytes.size(),
                         [&](backend::Queue& driver, backend::Region region) { driver.write(bytes, region); });
    };
    const auto fill_and_write = [&](std::span<std::byte> pinned, std::size_t offset) {
        copy_bytes(source + offset, pinned);
        write(pinned, offset);
    };
    const std::size_t bytes = region_of(target).size;
    if (!try_in_pieces(queue, source, bytes, fill_and_write, [](auto... /*piece*/) {})) write({source, bytes}, 0);
}

void read_to_host(const Queue& queue, const View& source, std::byte* target) {
    const auto read = [&](std::span<std::byte> bytes, std::size_t offset) {
        enqueue_transfer(queue, source, Touch::read, offset, bytes.size(),
                         [&](backend::Queue& driver, backend::Region region) { driver.read(region, bytes); });
    };
    const auto deliver = [&](std::span<std::byte> pinned, std::size_t offset) {
        copy_bytes(pinned.data(), {target + offset, pinned.size()});
    };
    const std::size_t bytes = region_of(source).size;
    if (!try_in_pieces(queue, target, bytes, read, deliver)) read({target, bytes}, 0);
}

}  // namespace lamina::detail
