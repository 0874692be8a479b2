// Guards, and the questions that a program asks of its devices and pools.
#include <sstream>

#include "tests/support/delay.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;

TEST_CASE("scopes nest, restore on an exception, and belong to their thread", "[threads]") {
    const Device device = test::each_device();
    const Device host = Device::open("host");
    const Queue outside = current_queue();
    CHECK((current_device() == Device::open() && current_queue() == outside));
    {
        const Queue queue(device);
        const ScopedDevice outer(queue);
        try {
            const ScopedDevice same_device(device);
            CHECK(current_queue() == queue);
            const ScopedDevice inner(host);
            CHECK((current_device() == host && current_queue().device() == host));
            // The library's own operations take their device from their arguments.
            CHECK(zeros<int>(queue, {1}).device() == device);
            throw std::runtime_error("leaving");
        } catch (const std::runtime_error&) {
            CHECK((current_queue() == queue && current_device() == device));
        }
        bool leaked = true;
        std::thread([&] { leaked = current_queue() == queue; }).join();
        CHECK_FALSE(leaked);
    }
    CHECK(current_queue() == outside);
    CHECK_REFUSES(ScopedDevice(Queue()), InvalidArgument, "empty");
}

TEST_CASE("a scoped limit lowers a pool's limit, also under what it holds, and never raises it") {
    constexpr std::size_t mebibyte = 1 << 20;
    const Pool pool(test::each_device(), {.limit_bytes = 64 * mebibyte});
    pool.allocate(4 * mebibyte);
    {
        const ScopedLimit low(pool, mebibyte);
        const ScopedLimit high(pool, 100 * mebibyte);
        CHECK(pool.stats().reserved_bytes <= mebibyte);
        CHECK_REFUSES(pool.allocate(4 * mebibyte), OutOfMemory, "limit of 1048576");
        const Buffer live = pool.allocate(4096);
        const ScopedLimit lowest(pool, 0);
        CHECK_REFUSES(pool.allocate(1), OutOfMemory, "limit of 0");
    }
    CHECK(pool.allocate(4 * mebibyte).size() == 4 * mebibyte);
    CHECK(pool.snapshot().options.limit_bytes == 64 * mebibyte);
}

TEST_CASE("a snapshot accounts for every byte of a pool, and prints") {
    const Pool pool(test::each_device());
    const std::vector live{pool.allocate(4096), pool.allocate(4096), pool.allocate(3 << 20)};
    const PoolSnapshot snapshot = pool.snapshot();
    PoolSnapshot::Slab total{};
    for (const auto& slab : snapshot.slabs) {
        total = {total.bytes + slab.bytes, total.used_bytes + slab.used_bytes,
                 total.live_allocations + slab.live_allocations, 0};
        CHECK(slab.largest_free_bytes == slab.bytes - slab.used_bytes);
    }
    CHECK((total.bytes == snapshot.stats.reserved_bytes && total.used_bytes == 3153920 && total.live_allocations == 3));
    std::ostringstream text;
    text << snapshot;
    test::check_mentions(text.str(), {pool.device().info().id, "3153920 bytes used", "slab of"});
}

TEST_CASE("a device's free memory falls by what a pool takes") {
    const Device device = test::each_device();
    SKIP_UNLESS(device.info().backend != Backend::host, "memory that other processes leave alone");
    const std::size_t before = device.free_memory_bytes();
    const Buffer buffer = Pool(device).allocate(64 << 20);
    CHECK(device.free_memory_bytes() <= before - buffer.size());
}

TEST_CASE("the time between two events covers the work between them", "[gpu-like]") {
    const Queue queue(test::each_device());
    const auto before = std::chrono::steady_clock::now();
    const Event start = queue.record();
    test::delay(queue);
    const Event stop = queue.record();
    const double seconds = elapsed(start, stop).count();
    CHECK(seconds > 0.035);
    CHECK(seconds < 1.01 * std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
    CHECK_REFUSES(elapsed(start, Event()), InvalidArgument, "empty");
    if (queue.device().info().backend != Backend::host) {
        CHECK_REFUSES(elapsed(start, Queue(Device::open("host")).record()), InvalidArgument, "two devices");
    }
}

TEST_CASE("a copy between two devices works with peer access and without") {
    const Queue queue(test::each_device());
    const Device device = queue.device();
    for (const Device& peer : Device::all()) {
        const auto there = to_device(Queue(peer), test::counting<int>(10));
        const auto check_copy = [&] {
            const auto here = zeros<int>(queue, {10});
            copy(queue, there, here);
            CHECK(to_vector(queue, here) == test::counting<int>(10));
        };
        if (can_access_peer(device, peer)) {
            enable_peer_access(device, peer);
            enable_peer_access(device, peer);
            check_copy();
        } else {
            CHECK_REFUSES(enable_peer_access(device, peer), Unsupported, device.info().id, peer.info().id);
        }
        disable_peer_access(device, peer);
        check_copy();
    }
}
