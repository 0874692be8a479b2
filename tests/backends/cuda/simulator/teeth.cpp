// Mistakes that a GPU may forgive and the simulated driver does not.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "tests/backends/cuda/simulator/breach.hpp"

using namespace lamina::test;
using raw::driver;

namespace {

const char* const careless_kernels = R"(
    extern "C" __global__ void set_one(char* bytes, long long offset) { *(int*)(bytes + offset) = 1; }
    extern "C" __global__ void spill_shared(int* out) {
        extern __shared__ int tile[];
        tile[threadIdx.x] = 1;
        __syncthreads();
        *out = tile[0];
    }
    extern "C" __global__ void reverse(float* values, int with_barrier) {
        __shared__ float tile[64];
        tile[threadIdx.x] = values[threadIdx.x];
        if (with_barrier) __syncthreads();
        values[threadIdx.x] = tile[63 - threadIdx.x];
    })";

CUresult finish_legacy_stream() { return driver().cuStreamSynchronize.unchecked(CU_STREAM_LEGACY); }

}  // namespace

TEST_CASE("a missing wait between streams gives the old value") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const auto memory = raw::upload<int>({1});
    const auto producer = raw::new_stream();
    const auto consumer = raw::new_stream();
    lamina::backend::cuda::OwnedEvent written(raw::current_context());
    driver().cuEventCreate(written.receiver(), 0);
    driver().cuMemsetD32Async(memory.get(), 2, 1, producer.get());
    driver().cuEventRecord(written.get(), producer.get());
    driver().cuMemsetD32Async(memory.get(), 3, 1, producer.get());

    CHECK(driver().cuEventQuery.unchecked(written.get()) == CUDA_ERROR_NOT_READY);
    CHECK(raw::download<int>(memory.get(), 1, consumer.get())[0] == 1);
    driver().cuStreamWaitEvent(consumer.get(), written.get(), 0);
    CHECK(raw::download<int>(memory.get(), 1, consumer.get())[0] == 2);
    CHECK(raw::download<int>(memory.get(), 1, producer.get())[0] == 3);
}

TEST_CASE("a synchronous upload is seen by blocking streams only") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const auto memory = raw::upload<int>({1});
    const int two = 2;
    driver().cuMemcpyHtoD(memory.get(), &two, sizeof two);
    CHECK(raw::download<int>(memory.get(), 1, raw::new_stream(CU_STREAM_NON_BLOCKING).get())[0] == 1);
    CHECK(raw::download<int>(memory.get(), 1, raw::new_stream(CU_STREAM_DEFAULT).get())[0] == 2);
}

TEST_CASE("a wrong context fails") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const auto stream = raw::new_stream();
    const auto memory = raw::allocate(4);

    const raw::ContextGuard other(raw::primary_context(1));
    CHECK(driver().cuStreamSynchronize.unchecked(stream.get()) == CUDA_ERROR_INVALID_CONTEXT);
    check_breach("another context");

    const raw::Module module(careless_kernels);
    REQUIRE(module.launch("set_one", {}, memory.get(), 0LL) == CUDA_SUCCESS);
    CHECK(finish_legacy_stream() == CUDA_ERROR_ILLEGAL_ADDRESS);
    check_breach("illegal access");
}

TEST_CASE("a call with no context fails") {
    CUdeviceptr address = 0;
    CHECK(driver().cuMemAlloc.unchecked(&address, 4) == CUDA_ERROR_INVALID_CONTEXT);
    check_breach("no context is current");
}

TEST_CASE("an overrun by one element fails") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const raw::Module module(careless_kernels);
    const auto memory = raw::allocate(100);
    const auto set_one = [&](long long offset) {
        REQUIRE(module.launch("set_one", {}, memory.get(), offset) == CUDA_SUCCESS);
        return finish_legacy_stream();
    };
    CHECK(set_one(96) == CUDA_SUCCESS);
    for (const long long offset : {100, -4}) {
        CHECK(set_one(offset) == CUDA_ERROR_ILLEGAL_ADDRESS);
        CHECK(finish_legacy_stream() == CUDA_ERROR_ILLEGAL_ADDRESS);  // it sticks
        check_breach("kernel set_one");
    }
    CHECK(set_one(2) == CUDA_ERROR_MISALIGNED_ADDRESS);
    check_breach("misaligned");

    CHECK(driver().cuMemsetD8Async.unchecked(memory.get(), 0, 101, nullptr) == CUDA_ERROR_INVALID_VALUE);
    check_breach("overruns");

    REQUIRE(module.launch("spill_shared", {.threads = 33, .shared_bytes = 32 * 4}, memory.get()) == CUDA_SUCCESS);
    CHECK(finish_legacy_stream() == CUDA_ERROR_ILLEGAL_ADDRESS);
    check_breach("kernel spill_shared");
}

TEST_CASE("a launch beyond the limits fails") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const raw::Module module(careless_kernels);
    using Grid = raw::Module::Grid;
    for (const Grid grid : {Grid{.blocks = 0}, Grid{.threads = 1025}, Grid{.shared_bytes = 48 * 1024 + 1}}) {
        CHECK(module.launch("spill_shared", grid, CUdeviceptr{0}) == CUDA_ERROR_INVALID_VALUE);
        check_breach("cuLaunchKernel");
    }
}

TEST_CASE("a missing barrier reads poison") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const raw::Module module(careless_kernels);
    const int with_barrier = GENERATE(0, 1);
    const auto memory = raw::upload(std::vector<float>(64, 1));
    REQUIRE(module.launch("reverse", {.threads = 64}, memory.get(), with_barrier) == CUDA_SUCCESS);
    CHECK(std::isnan(raw::download<float>(memory.get(), 1)[0]) == (with_barrier == 0));
}

TEST_CASE("fresh memory is poisoned") {
    const raw::ContextGuard guard(raw::primary_context(0));
    CHECK(std::isnan(raw::download<double>(raw::allocate(8).get(), 1)[0]));
}

TEST_CASE("freeing what queued work needs fails") {
    const raw::ContextGuard guard(raw::primary_context(0));
    driver().cuMemsetD8Async(raw::allocate(4).get(), 0, 4, nullptr);
    CHECK(finish_legacy_stream() == CUDA_ERROR_ILLEGAL_ADDRESS);
    check_breach("freed before");

    const auto memory = raw::allocate(4);
    REQUIRE(raw::Module(careless_kernels).launch("set_one", {}, memory.get(), 0LL) == CUDA_SUCCESS);
    CHECK(finish_legacy_stream() == CUDA_ERROR_LAUNCH_FAILED);
    check_breach("unloaded before");
}

TEST_CASE("a host function may not call the driver") {
    const raw::ContextGuard guard(raw::primary_context(0));
    CUresult result = CUDA_SUCCESS;
    driver().cuLaunchHostFunc(
        nullptr, [](void* out) { *static_cast<CUresult*>(out) = finish_legacy_stream(); }, &result);
    CHECK(finish_legacy_stream() == CUDA_SUCCESS);
    CHECK(result == CUDA_ERROR_NOT_PERMITTED);
    check_breach("host function");
}

TEST_CASE("a leak shows in the count of live objects") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const cuda_sim::LiveObjects before = cuda_sim::live_objects();
    {
        const auto memory = raw::allocate(4);
        const auto stream = raw::new_stream();
        CHECK(cuda_sim::live_objects().allocations == before.allocations + 1);
        CHECK(cuda_sim::live_objects().streams == before.streams + 1);
    }
    CHECK(cuda_sim::live_objects() == before);
}

TEST_CASE("the host cannot dereference a device address") {
    const raw::ContextGuard guard(raw::primary_context(0));
    const auto memory = raw::upload<int>({0});
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        for (const int number : {SIGSEGV, SIGBUS}) std::signal(number, SIG_DFL);  // a sanitizer handles them
        _exit(*reinterpret_cast<volatile int*>(memory.get()));
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(WIFSIGNALED(status));
}

// Its own test in ctest, which expects it to fail.
TEST_CASE("a breach that nobody takes fails the process", "[.ignored-breach]") {
    CHECK(driver().cuMemFree.unchecked(1) != CUDA_SUCCESS);
}
