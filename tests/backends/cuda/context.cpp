// lamina leaves the caller's current context as it found it.
#include <optional>
#include <thread>

#include <lamina/cuda.hpp>

#include "tests/backends/cuda/job.hpp"
#include "tests/backends/cuda/raw.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;
namespace raw = test::raw;

TEST_CASE("no call changes the current context, whichever it is") {
    const Device device = Device::open("cuda");
    std::vector<CUcontext> contexts{nullptr};
    for (const Device& other : Device::all()) {
        if (other.info().backend == Backend::cuda) contexts.push_back(cuda::native_context(other));
    }
    for (CUcontext context : contexts) {
        std::optional<raw::ContextGuard> guard;
        if (context != nullptr) guard.emplace(context);
        CHECK(test::run_typical_job(device, [&] { CHECK(raw::current_context() == context); }));
        CHECK_THROWS_AS(device.pool().allocate(2 * device.info().memory_bytes), OutOfMemory);
        CHECK(raw::current_context() == context);
    }
}

TEST_CASE("a device's context is its primary one") {
    CHECK(cuda::native_context(Device::open("cuda:0")) == raw::primary_context(0));
}

TEST_CASE("threads with no context can work at once", "[threads]") {
    const Device device = Device::open("cuda");
    std::array<bool, 3> were_right{};
    std::vector<std::thread> threads;
    threads.reserve(were_right.size());
    for (bool& was_right : were_right) {
        threads.emplace_back([&] { was_right = test::run_typical_job(device) && raw::current_context() == nullptr; });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(were_right == std::array{true, true, true});
}
