// Memory and streams pass between lamina and the caller's own CUDA code.
#include <thread>

#include <lamina/cuda.hpp>

#include "tests/backends/cuda/raw.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;
namespace raw = test::raw;
using raw::driver;

namespace {

struct OnFirstGpu {
    Device device = Device::open("cuda:0");
    Queue queue{device};
    raw::ContextGuard guard{cuda::native_context(device)};
};

void* pointer_to(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace

TEST_CASE_METHOD(OnFirstGpu, "a transform runs on the caller's device memory, at an offset") {
    using Complex = std::complex<float>;
    const auto memory = raw::upload<Complex>({9, 1, 2, 3, 4, 9});
    const Array<Complex> wrapped(cuda::wrap(device, pointer_to(memory.get() + 8), 32), {4});
    CHECK(wrapped.buffer().kind() == MemoryKind::device);
    fft::fftn(queue, wrapped, wrapped);
    queue.finish();
    CHECK(raw::download<Complex>(memory.get(), 6) == std::vector<Complex>{9, 10, {-2, 2}, -2, {-2, -2}, 9});
}

TEST_CASE_METHOD(OnFirstGpu, "a finaliser runs once, after the last view and its work") {
    const auto memory = raw::upload<int>({0, 0});
    std::vector<int> seen_by_finaliser;
    int runs = 0;
    const auto finaliser = [&] {
        ++runs;
        seen_by_finaliser = raw::download<int>(memory.get(), 2);
    };
    Array<int> view = Array<int>(cuda::wrap(device, pointer_to(memory.get()), 8, finaliser), {2})[Range{1}];
    fill(queue, view, 7);
    CHECK(runs == 0);
    view = {};
    queue.finish();
    CHECK(runs == 1);
    CHECK(seen_by_finaliser == std::vector{0, 7});
}

TEST_CASE_METHOD(OnFirstGpu, "two wraps of the same device memory are seen to overlap") {
    const auto memory = raw::upload<int>({1, 2, 3, 4, 5});
    const auto four_from = [&](std::size_t byte) {
        return Array<int>(cuda::wrap(device, pointer_to(memory.get() + byte), 16), {4});
    };
    copy(queue, four_from(0), four_from(4));
    queue.finish();
    CHECK(raw::download<int>(memory.get(), 5) == std::vector{1, 1, 2, 3, 4});
}

TEST_CASE_METHOD(OnFirstGpu, "a wrap finds out the kind of its memory") {
    const MemoryKind kind = GENERATE(MemoryKind::device, MemoryKind::pinned, MemoryKind::managed);
    SKIP_UNLESS(device.supports(kind), "that kind of memory");
    const Array<int> pooled(device.pool(kind), {4});
    fill(queue, pooled, 1);
    const Array<int> wrapped(cuda::wrap(device, cuda::native_pointer(queue, pooled), 16), {4});
    CHECK(wrapped.buffer().kind() == kind);
    fill(queue, wrapped[Range{.step = 2}], 2);
    CHECK(to_vector(queue, pooled) == std::vector{2, 1, 2, 1});
}

TEST_CASE_METHOD(OnFirstGpu, "memory that the caller registered is wrapped by its host address") {
    std::vector<int> values(4, 1);
    backend::cuda::OwnedRegistration registration(raw::current_context());
    driver().cuMemHostRegister(values.data(), 16, CU_MEMHOSTREGISTER_DEVICEMAP);
    *registration.receiver() = values.data();
    const Array<int> wrapped(cuda::wrap(device, values.data(), 16), {4});
    fill(queue, wrapped[Range{.step = 2}], 2);
    CHECK(to_vector(queue, wrapped) == std::vector{2, 1, 2, 1});
    CHECK(values == std::vector{2, 1, 2, 1});
}

TEST_CASE_METHOD(OnFirstGpu, "a registration ends with its guard, even if the memory was lent") {
    std::vector<int> values(4);
    for (const int value : {1, 2}) {
        {
            const RegisteredMemory registered(device, values.data(), 16);
            cuda::native_pointer(queue, registered.buffer());
            fill(queue, Array<int>(registered.buffer(), {4}), value);
        }
        CHECK(values == std::vector(4, value));
    }
}

TEST_CASE_METHOD(OnFirstGpu, "a bad wrap is refused, and its finaliser never runs") {
    const auto memory = raw::allocate(1024);
    int pageable = 0;
    const auto finaliser = [] { FAIL_CHECK("the finaliser ran"); };
    CHECK_REFUSES(cuda::wrap(device, &pageable, 4, finaliser), InvalidArgument, "cuda::wrap", "register");
    CHECK_REFUSES(cuda::wrap(device, nullptr, 4, finaliser), InvalidArgument, "cuda::wrap");
    CHECK_REFUSES(cuda::wrap(device, pointer_to(memory.get() + 24), 1001, finaliser), InvalidArgument, "1001", "1000");
    CHECK_REFUSES(cuda::wrap(Device::open("host"), &pageable, 4, finaliser), InvalidArgument, "host is not a CUDA");
    CHECK(cuda::wrap(device, nullptr, 0).size() == 0);
}

TEST_CASE_METHOD(OnFirstGpu, "memory and streams of another device are refused") {
    int count = 0;
    driver().cuDeviceGetCount(&count);
    SKIP_UNLESS(count > 1, "a second GPU");
    const Device other = Device::open("cuda:1");
    CHECK_REFUSES(cuda::wrap(other, pointer_to(raw::allocate(4).get()), 4), InvalidArgument, "cuda:0", "cuda:1");
    CHECK_REFUSES(cuda::adopt(other, raw::new_stream().get()), InvalidArgument, "cuda::adopt", "cuda:1");
    CHECK_REFUSES(cuda::native_pointer(queue, Array<int>(other, {1})), InvalidArgument, "cuda:0", "cuda:1");
}

TEST_CASE_METHOD(OnFirstGpu, "an adopted stream keeps lamina's work in order with the caller's") {
    const auto own = raw::new_stream();
    CUstream stream = std::array{own.get(), CUstream{}, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}[GENERATE(0, 1, 2, 3)];
    const auto memory = raw::upload<int>({0, 0, 0, 0});
    const Array<int> wrapped(cuda::wrap(device, pointer_to(memory.get()), 16), {2, 2});
    {
        const Queue adopted = cuda::adopt(device, stream);
        CHECK(cuda::native_stream(adopted) == (stream != nullptr ? stream : CU_STREAM_LEGACY));
        driver().cuMemsetD32Async(memory.get(), 5, 2, stream);
        copy(adopted, wrapped[0], wrapped[1]);
    }
    CHECK(raw::download<int>(memory.get(), 4, stream) == std::vector{5, 5, 5, 5});
}

TEST_CASE_METHOD(OnFirstGpu, "a queue on a thread's default stream stays in order from other threads") {
    const Queue adopted = cuda::adopt(device, CU_STREAM_PER_THREAD);
    const Array<int> steps(device, {3, 1});
    fill(adopted, steps[0], 5);
    std::thread([&] { copy(adopted, steps[0], steps[1]); }).join();
    copy(adopted, steps[1], steps[2]);
    CHECK(to_vector(adopted, steps) == std::vector{5, 5, 5});
}

TEST_CASE_METHOD(OnFirstGpu, "the caller's kernel runs on a view of pooled memory") {
    const raw::Module module(
        R"(extern "C" __global__ void negate(int* p, int step) { p[(int)threadIdx.x * step] *= -1; })");
    const Array<int> array = to_device(queue, std::vector{1, 2, 3, 4, 5});
    int* const last = cuda::native_pointer(queue, array[Range{.step = -2}]);
    CHECK(address_of(last) == address_of(cuda::native_pointer(queue, array.buffer())) + 16);
    REQUIRE(module.launch("negate", {.threads = 3, .stream = cuda::native_stream(queue)}, last, -2) == CUDA_SUCCESS);
    CHECK(to_vector(queue, array) == std::vector{-1, 2, -3, 4, -5});
    CHECK(cuda::native_pointer(queue, array[Range{0, 0}]) == nullptr);
}

TEST_CASE_METHOD(OnFirstGpu, "the next owner of lent memory waits for the caller's work on it") {
    const Pool pool(device);
    const Queue other(device);
    Array<int> lent(pool, {4});
    int* const pointer = cuda::native_pointer(queue, lent);
    driver().cuMemsetD32Async(address_of(pointer), 1, 4, cuda::native_stream(queue));
    lent = {};

    const Array<int> reused(pool, {4});
    fill(other, reused, 2);
    other.finish();
    queue.finish();
    REQUIRE(cuda::native_pointer(other, reused) == pointer);
    CHECK(to_vector(other, reused) == std::vector{2, 2, 2, 2});
}

TEST_CASE_METHOD(OnFirstGpu, "the caller's stream can wait for an event") {
    const Array<int> array(device, {1});
    const CUdeviceptr address = address_of(cuda::native_pointer(queue, array));
    fill(queue, array, 3);
    const Event filled = queue.record();
    const auto stream = raw::new_stream();
    driver().cuStreamWaitEvent(stream.get(), cuda::native_event(filled), 0);
    CHECK(raw::download<int>(address, 1, stream.get())[0] == 3);
}

TEST_CASE("handles of another backend, and empty ones, have no CUDA handle") {
    const Queue host(Device::open("host"));
    CHECK_REFUSES(cuda::native_device(host.device()), InvalidArgument, "cuda::native_device", "host");
    CHECK_REFUSES(cuda::native_stream(host), InvalidArgument, "cuda::native_stream", "host");
    CHECK_REFUSES(cuda::native_event(host.record()), InvalidArgument, "cuda::native_event", "host");
    CHECK_REFUSES(cuda::native_pointer(host, Array<int>(host.device(), {1})), InvalidArgument, "host");
    CHECK_REFUSES(cuda::native_context(Device()), InvalidArgument, "empty");
    CHECK_REFUSES(cuda::native_event(Event()), InvalidArgument, "empty");
}
