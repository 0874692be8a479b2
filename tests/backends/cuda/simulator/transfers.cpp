// How uploads and downloads reach the driver.
#include <algorithm>
#include <numeric>

#include "tests/backends/cuda/simulator/breach.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;

namespace {

// Two whole pieces and a short one.
constexpr std::size_t large_count = (std::size_t{2} << 20) + 12345;

std::vector<int> counting(std::size_t count) {
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), 1);
    return values;
}

std::vector<cuda_sim::HostCopy> copies_of_round_trip(const Queue& queue, std::span<int> values) {
    const std::vector<int> expected(values.begin(), values.end());
    const Array<int> array(queue.device(), {values.size()});
    cuda_sim::take_host_copies();
    upload(queue, values, array);
    std::ranges::fill(values, 0);
    download(queue, array, values);
    CHECK(std::ranges::equal(values, expected));
    return cuda_sim::take_host_copies();
}

}  // namespace

// Each device has bounce buffers of its own, and no other test makes those of the second.
TEST_CASE("a large transfer goes in one piece when pinned memory cannot be had, and leaves the pools alone") {
    const Queue queue(Device::open("cuda:1"));
    const Pool idle(queue.device());
    idle.allocate(1 << 20);
    std::vector<int> values = counting(large_count);
    cuda_sim::refuse_pinned_memory(true);
    const auto copies = copies_of_round_trip(queue, values);
    cuda_sim::refuse_pinned_memory(false);
    CHECK(copies.size() == 2);
    CHECK(idle.stats().reserved_bytes > 0);
}

TEST_CASE("a large transfer of pageable memory goes through pooled pinned memory, in pieces that overlap") {
    const Queue queue(Device::open("cuda:0"));
    std::vector<int> values = counting(large_count);
    const auto copies = copies_of_round_trip(queue, values);
    REQUIRE(copies.size() == 6);
    for (std::size_t index = 0; index < copies.size(); ++index) {
        CAPTURE(index);
        CHECK_FALSE(copies[index].is_pageable);
        if (index % 3 > 0) CHECK(copies[index].stream_was_busy);
    }
    cuda_sim::refuse_pinned_memory(true);
    CHECK(copies_of_round_trip(queue, values).size() == 6);
    cuda_sim::refuse_pinned_memory(false);
}

TEST_CASE("a small transfer, and one of memory that is pinned already, go in one piece") {
    const Queue queue(Device::open("cuda:0"));
    std::vector<int> values = counting(1000);
    CHECK(copies_of_round_trip(queue, values).size() == 2);

    values = counting(large_count);
    const RegisteredMemory registered(queue.device(), values.data(), values.size() * sizeof(int));
    CHECK(copies_of_round_trip(queue, values).size() == 2);
}

TEST_CASE("whichever call of a transfer in pieces fails, the next transfer is right") {
    const Queue queue(Device::open("cuda:0"));
    std::vector<int> values = counting(large_count);
    const auto array = to_device(queue, values);
    const bool is_upload = GENERATE(true, false);
    std::size_t failures = 0;
    for (bool failed = true; failed; failures += failed ? 1 : 0) {
        cuda_sim::fail_after(failures);
        try {
            is_upload ? upload(queue, values, array) : download(queue, array, values);
        } catch (const BackendError&) {
            // On another queue, which does not follow what the failed transfer may have left running.
            CHECK(copies_of_round_trip(Queue(queue.device()), values).size() == 6);
        }
        failed = !cuda_sim::stop_failing().empty();
        REQUIRE(std::ranges::equal(to_vector(queue, array), values));
    }
    CHECK(failures > 10);
}
