// A program's own OpenCL objects in lamina, and lamina's in the program and in clFFT.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <lamina/opencl.hpp>

#include <clFFT.h>

#include "tests/support/delay.hpp"
#include "tests/support/fft/engines.hpp"
#include "tests/support/fft/oracle.hpp"
#include "tests/support/guarded.hpp"

using namespace lamina;
using test::c64;

namespace {

template <class Handle>
auto owned(Handle handle, cl_int (*release)(Handle)) {
    REQUIRE(handle != nullptr);
    return std::shared_ptr<std::remove_pointer_t<Handle>>(handle, release);
}

// What a program has before it meets lamina.
struct OwnObjects {
    explicit OwnObjects(const Device& discovered) : id(opencl::native_device(discovered)) {}

    auto make_queue(cl_command_queue_properties properties = 0) const {
        return owned(clCreateCommandQueue(context.get(), id, properties, nullptr), clReleaseCommandQueue);
    }
    auto make_buffer(std::size_t bytes) const {
        return owned(clCreateBuffer(context.get(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr), clReleaseMemObject);
    }

    cl_device_id id;
    std::shared_ptr<_cl_context> context =
        owned(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr), clReleaseContext);
};

}  // namespace

TEST_CASE("a transform runs from a program's buffer into its overlapping sub-buffer, on its queue") {
    const auto subject = test::each_engine();
    SKIP_UNLESS(subject.device.info().backend == Backend::opencl, "OpenCL");
    const OwnObjects own(subject.device);
    const auto native_queue = own.make_queue();
    const Queue queue = opencl::adopt(native_queue.get());
    const Device device = queue.device();
    CHECK((device == opencl::adopt(own.context.get(), own.id) && device != subject.device));
    CHECK((opencl::native_queue(queue) == native_queue.get() && opencl::native_context(device) == own.context.get()));

    const cl_buffer_region part{device.info().base_alignment, 1024 * sizeof(c64)};
    const auto parent = own.make_buffer(part.origin + part.size);
    const auto child =
        owned(clCreateSubBuffer(parent.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &part, nullptr), clReleaseMemObject);
    const Array<c64> in(opencl::wrap(device, parent.get()), {1024});
    const Array<c64> out(opencl::wrap(device, child.get()), {1024});
    CHECK(out.buffer().size() == part.size);

    auto values = test::random_values<c64>(1024);
    const auto expected = test::reference_forward(values, {1024});
    upload(queue, values, in);
    const fft::Plan<c64> plan(device, {1024}, subject.options());
    test::check_mentions(plan.explain(fft::Direction::forward, in, out).reason, {"overlap"});
    plan.forward(queue, in, out);
    REQUIRE(clEnqueueReadBuffer(native_queue.get(), parent.get(), CL_TRUE, part.origin, part.size, values.data(), 0,
                                nullptr, nullptr) == CL_SUCCESS);
    test::check_close(values, expected, 1024);
}

TEST_CASE("a finaliser runs once, after the last view is gone and the work has ended") {
    const Device discovered = test::each_device();
    SKIP_UNLESS(discovered.info().backend == Backend::opencl, "OpenCL");
    const OwnObjects own(discovered);
    const Queue queue(opencl::adopt(own.context.get(), own.id));
    int finalised = 0;
    Array<int> view(opencl::wrap(queue.device(), own.make_buffer(400).get(), [&] { ++finalised; }), {100});
    test::Gate gate(queue);
    fill(queue, view, 1);
    view = {};
    CHECK(finalised == 0);
    CHECK(gate.open());
    queue.finish();
    CHECK(finalised == 1);
}

TEST_CASE("the pool orders reuse after work that a program enqueued on a native handle") {
    const Device device = test::each_device();
    SKIP_UNLESS(device.info().backend == Backend::opencl, "OpenCL");
    const Pool pool(device);
    const Queue first(device);
    const Queue second(device);
    {
        const Array<int> early(pool, {2, 50});
        // Through the queue's own handle, or through an adopted one that is gone before the work is enqueued.
        const bool adopted = GENERATE(false, true);
        const auto native =
            opencl::native_memory(adopted ? opencl::adopt(opencl::native_queue(first)) : first, early[1]);
        CHECK(native.offset == 200);
        first.finish();  // all that lamina knows of has ended
        test::delay(first);
        const int one = 1;
        REQUIRE(clEnqueueFillBuffer(opencl::native_queue(first), native.buffer, &one, 4, native.offset, 200, 0, nullptr,
                                    nullptr) == CL_SUCCESS);
    }
    const Array<int> late(pool, {100});
    fill(second, late, 2);
    const Event filled = second.record();
    cl_event event = opencl::native_event(filled);
    REQUIRE(clWaitForEvents(1, &event) == CL_SUCCESS);
    first.finish();
    CHECK(to_vector(second, late) == std::vector<int>(100, 2));
}

TEST_CASE("clFFT, which takes no offset, transforms a slice of pooled memory") {
    const Queue queue(test::each_device());
    const Device device = queue.device();
    SKIP_UNLESS(device.info().backend == Backend::opencl, "OpenCL");
    test::Guarded memory(queue, 3 * 256 * sizeof(c64));
    const auto rows = memory.array<c64>({3, 256});
    const auto values = test::random_values<c64>(256);
    memory.set(rows[1], values);

    clfftSetupData setup{};
    clfftPlanHandle plan = 0;
    const std::size_t length = 256;
    cl_command_queue native = opencl::native_queue(queue);
    REQUIRE((clfftInitSetupData(&setup) == CLFFT_SUCCESS && clfftSetup(&setup) == CLFFT_SUCCESS));
    REQUIRE(clfftCreateDefaultPlan(&plan, opencl::native_context(device), CLFFT_1D, &length) == CLFFT_SUCCESS);
    {
        const opencl::SubBuffer slice(queue, rows[1]);
        cl_mem handle = slice.get();
        CHECK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &native, 0, nullptr, nullptr, &handle, nullptr, nullptr) ==
              CLFFT_SUCCESS);
    }
    test::check_close(memory.take(rows[1]), test::reference_forward(values, {256}), 256);
    memory.check_unchanged();
    clfftDestroyPlan(&plan);
    clfftTeardown();

    CHECK_REFUSES(opencl::SubBuffer(queue, rows[1][Range{1, {}}]), InvalidArgument,
                  "alignment of " + std::to_string(device.info().base_alignment));
    CHECK_REFUSES(opencl::SubBuffer(queue, rows[Range{.step = -1}]), InvalidArgument, "strides");
}

TEST_CASE("handles that lamina cannot use are refused") {
    const Device device = test::each_device();
    if (device.info().backend != Backend::opencl) {
        CHECK_REFUSES(opencl::native_queue(Queue(device)), InvalidArgument, device.info().id, "not an OpenCL");
        return;
    }
    const OwnObjects own(device);
    CHECK(opencl::adopt(opencl::native_context(device), own.id) == device);
    CHECK_REFUSES(opencl::wrap(device, own.make_buffer(4).get()), InvalidArgument, "context", "adopt");
    CHECK_REFUSES(opencl::wrap(device, nullptr), InvalidArgument, "null");
    CHECK_REFUSES(opencl::adopt(own.make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE).get()), InvalidArgument,
                  "out of order");
    const Queue untimed = opencl::adopt(own.make_queue().get());
    CHECK_REFUSES(elapsed(untimed.record(), untimed.record()), Unsupported, "CL_QUEUE_PROFILING_ENABLE");
}
