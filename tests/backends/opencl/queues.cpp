// What transfers and events ask of the OpenCL driver.
#include <lamina/opencl.hpp>

#include <algorithm>
#include <numeric>

#include "tests/support/delay.hpp"
#include "tests/support/opencl_layer/faults.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

using namespace std::chrono_literals;

struct Observing {
    explicit Observing(std::function<void(std::string_view)> observer) {
        opencl_layer::observe_calls(std::move(observer));
    }
    Observing(const Observing&) = delete;
    Observing& operator=(const Observing&) = delete;
    ~Observing() { opencl_layer::observe_calls({}); }
};

bool is_transfer(std::string_view call) { return call == "clEnqueueWriteBuffer" || call == "clEnqueueReadBuffer"; }

int transfers_of_round_trip(const Queue& queue, std::span<int> values) {
    std::iota(values.begin(), values.end(), 1);
    const std::vector<int> expected(values.begin(), values.end());
    const Array<int> array(queue.device(), {values.size()});
    std::atomic<int> transfers = 0;
    const Observing counting([&](std::string_view call) { transfers += is_transfer(call) ? 1 : 0; });
    upload(queue, values, array);
    std::ranges::fill(values, 0);
    download(queue, array, values);
    CHECK(std::ranges::equal(values, expected));
    return transfers;
}

}  // namespace

TEST_CASE("a transfer that blocks in the driver holds up only the work on its own allocation") {
    const Device device = Device::open("opencl");
    const Queue first(device);
    const Queue second(device);
    const auto moved = zeros<int>(first, {100});
    const auto apart = zeros<int>(second, {100});
    const bool is_upload = GENERATE(true, false);

    std::atomic<bool> is_held = false;
    std::promise<void> entering;
    std::promise<void> leaving;
    const Observing holding([&](std::string_view call) {
        if (!is_transfer(call) || is_held.exchange(true)) return;
        entering.set_value();
        leaving.get_future().wait();
    });
    std::vector<int> values(100, 1);
    std::thread transfer([&] { is_upload ? upload(first, values, moved) : download(first, moved, values); });
    entering.get_future().wait();

    auto unrelated = std::async(std::launch::async, [&] {
        fill(second, apart, 2);
        second.finish();
    });
    CHECK(unrelated.wait_for(20s) == std::future_status::ready);
    // It declares `apart` before it comes to wait, and must not keep others from that meanwhile.
    auto related = std::async(std::launch::async, [&] { copy(second, apart, moved); });
    CHECK(related.wait_for(50ms) == std::future_status::timeout);
    auto meanwhile = std::async(std::launch::async, [&] { fill(Queue(device), apart, 3); });
    CHECK(meanwhile.wait_for(20s) == std::future_status::ready);
    leaving.set_value();
    transfer.join();
    related.get();
    CHECK(values == std::vector<int>(100, is_upload ? 1 : 0));
    CHECK(to_vector(second, moved) == std::vector<int>(100, 3));
}

TEST_CASE("a large transfer goes in pieces only between pageable memory and a device with memory of its own") {
    const Queue queue(Device::open("opencl"));
    std::vector<int> values((2 << 20) + 12345);
    CHECK(transfers_of_round_trip(queue, values) == (queue.device().info().is_cpu ? 2 : 6));
    CHECK(transfers_of_round_trip(queue, std::span(values).first(1000)) == 2);
    const Array<int> pinned(queue.device().pool(MemoryKind::pinned), {values.size()});
    CHECK(transfers_of_round_trip(queue, host_span(pinned).subspan(1)) == 2);
}

TEST_CASE("nothing has profiling until an event is recorded, and a queue's own handle never has") {
    const Device device = Device::open("opencl");
    const Queue queue(device);
    cl_command_queue native = opencl::native_queue(queue);
    const auto array = zeros<int>(queue, {100});
    const long queues = opencl_layer::live_references()["queues"];
    fill(Queue(device), array, 1);
    CHECK(to_vector(queue, array) == std::vector<int>(100, 1));
    CHECK(opencl_layer::live_references()["queues"] == queues);

    queue.record().wait();
    CHECK(opencl::native_queue(queue) == native);
    cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
    REQUIRE(clGetCommandQueueInfo(native, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr) == CL_SUCCESS);
    CHECK(properties == 0);
}

TEST_CASE("events time what a program puts on the native queue between them, and nothing before or after") {
    const Queue made(Device::open("opencl"));
    cl_command_queue native = opencl::native_queue(made);
    const Queue queue = GENERATE(false, true) ? opencl::adopt(native) : made;
    cl_event held = clCreateUserEvent(opencl::native_context(made.device()), nullptr);

    Gate earlier(queue);
    const Event start = queue.record();
    REQUIRE(clEnqueueBarrierWithWaitList(native, 1, &held, nullptr) == CL_SUCCESS);
    const Event stop = queue.record();
    Gate later(queue);
    std::this_thread::sleep_for(40ms);
    const auto before = std::chrono::steady_clock::now();
    CHECK(earlier.open());
    start.wait();
    std::this_thread::sleep_for(40ms);
    clSetUserEventStatus(held, CL_COMPLETE);
    clReleaseEvent(held);
    const auto seconds = elapsed(start, stop);
    CHECK(seconds > 39ms);
    CHECK(seconds < 1.01 * (std::chrono::steady_clock::now() - before));
    CHECK(later.open());
    queue.finish();

    cl_ulong end = 0;
    CHECK(clGetEventProfilingInfo(opencl::native_event(stop), CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) ==
          CL_SUCCESS);
}

}  // namespace lamina::test
