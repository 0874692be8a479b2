// The caller's own kernels, and host functions in queue order.
#include "tests/conformance/core/interop/kernels.cl.hpp"
#include "tests/support/delay.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;

namespace {

struct Calibration {
    float gain;
    int bias;
};

Kernel user_kernel(const Device& device, std::string_view name) {
    return Program::compile(device, embedded::user_kernels).kernel(name);
}

}  // namespace

TEST_CASE("one source runs on strided views, with a scalar and a record", "[oclgrind]") {
    const Queue queue(test::each_device());
    if (!queue.device().supports(Ability::kernels))
        CHECK_REFUSES(Program::compile(queue.device(), ""), Unsupported, "host");
    SKIP_UNLESS(queue.device().supports(Ability::kernels), "kernels");
    test::Guarded memory(queue, 200);
    const auto in = memory.array<float>({2, 3}, {}, 4).transpose();
    const auto out = memory.array<float>({6}, {-12}, 100);
    memory.set(in, test::counting<float>(6));
    // Neither the program nor the kernel outlives the statement.
    user_kernel(queue.device(), "calibrate")
        .launch(queue, {{2}, {4}}, In<float>(in), out, Calibration{2, 10}, Index{100});
    CHECK(memory.take(out) == std::vector<float>{110, 112, 114, 116, 118, 120});
    memory.check_unchanged();
}

TEST_CASE("a kernel adds atomically, and is given the old value", "[oclgrind]") {
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().supports(Ability::kernels), "kernels");
    const auto total = zeros<float>(queue, {1});
    const auto count = zeros<std::uint32_t>(queue, {1});
    user_kernel(queue.device(), "tally").launch(queue, {{20}, {50}}, pointer_to(total), pointer_to(count));
    CHECK(to_vector(queue, count)[0] == 1000);
    CHECK(to_vector(queue, total)[0] == 499'500);
}

TEST_CASE("a kernel gets dynamic shared memory", "[oclgrind]") {
    using Complex = std::complex<float>;
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().supports(Ability::kernels), "kernels");
    test::Guarded memory(queue, 400);
    const auto rows = memory.array<Complex>({3, 8}, {}, 4);
    memory.set(rows.as<float>(), test::counting<float>(48));
    const auto expected = memory.known(rows.slice(1, {.step = -1}));
    user_kernel(queue.device(), "reverse_rows").launch(queue, {{1, 3}, {8}, 8 * sizeof(Complex)}, rows);
    CHECK(memory.take(rows) == expected);
    memory.check_unchanged();
}

TEST_CASE("a loaded binary runs on a plain pointer, in the pool's order across queues") {
    const Device device = test::each_device();
    SKIP_UNLESS(device.supports(Ability::kernels), "kernels");
    const auto binary = Program::compile(device, embedded::user_kernels).binary();
    const Kernel number = Program::load(device, binary).kernel("number");
    const Pool pool(device);
    const Queue first(device);
    const Queue second(device);
    const Shape shape{2, device.info().base_alignment};

    const Array<float> direct(device, shape);
    number.launch(first, {{1}, {4}}, pointer_to(direct[1]), 7.0F);
    CHECK(to_vector(first, direct[1][Range{0, 4}]) == test::counting<float>(4, 7));

    test::delay(first);
    number.launch(first, {{1}, {4}}, pointer_to(Array<float>(pool, shape)), 7.0F);
    const Array<float> reused(pool, shape);
    fill(second, reused, 0);
    second.finish();
    first.finish();
    CHECK(to_vector(second, reused) == std::vector<float>(reused.size(), 0));
}

TEST_CASE("a kernel reports its attributes, a block size and its occupancy") {
    const Device device = test::each_device();
    SKIP_UNLESS(device.supports(Ability::kernels), "kernels");
    const Kernel kernel = user_kernel(device, "reverse_rows");
    const KernelAttributes attributes = kernel.attributes();
    const Index suggested = kernel.suggested_block_size(64);
    CHECK((suggested >= 1 && suggested <= attributes.max_threads_per_block && suggested % attributes.warp_size == 0));
    CHECK(attributes.max_dynamic_shared_bytes >= 16384);
    if (device.supports(Ability::occupancy)) {
        CHECK(kernel.active_blocks(32) > kernel.active_blocks(32, attributes.max_dynamic_shared_bytes));
    } else {
        CHECK_REFUSES(kernel.active_blocks(32), Unsupported, "occupancy");
    }
}

TEST_CASE("a compile error carries the log, and a wrong launch is refused before it runs") {
    const Queue queue(test::each_device());
    const Device device = queue.device();
    SKIP_UNLESS(device.supports(Ability::kernels), "kernels");
    CHECK_REFUSES(Program::compile(device, "\nLAMINA_KERNEL broken() { no_such_name = 1; }"), CompileError,
                  "no_such_name");
    CHECK_REFUSES(Program::load(device, {}), InvalidArgument, "no bytes");
    const Program program = Program::compile(device, embedded::user_kernels);
    CHECK_REFUSES(program.kernel("absent"), InvalidArgument, "absent");

    test::Guarded memory(queue, 512);
    const auto a = memory.array<float>({128});
    const Kernel number = program.kernel("number");
    const Launch one{};
    CHECK_REFUSES(number.launch(queue, one, pointer_to(a)), InvalidArgument, "2 parameters", "fill 1");
    CHECK_REFUSES(number.launch(queue, one, pointer_to(a), 1.0), InvalidArgument, "argument 1", "8 bytes", "4 bytes");
    CHECK_REFUSES(number.launch(queue, one, a), InvalidArgument, "argument 0");
    CHECK_REFUSES(number.launch(queue, one, 1.0F, pointer_to(a)), InvalidArgument, "argument 0");
    CHECK_REFUSES(number.launch(queue, one, pointer_to(a[Range{.step = -1}]), 1.0F), InvalidArgument, "negative");
    CHECK_REFUSES(number.launch(queue, one, pointer_to(memory.array<float>({2}, {0})), 1.0F), InvalidArgument,
                  "overlap");
    CHECK_REFUSES(number.launch(queue, {{-1}, {}}, pointer_to(a), 1.0F), InvalidArgument, "(-1, 1, 1)");
    CHECK_REFUSES(number.launch(queue, {{}, {0}}, pointer_to(a), 1.0F), InvalidArgument, "(0, 1, 1)");
    CHECK_REFUSES(number.launch(queue, {{}, {1024, 1024}}, pointer_to(a), 1.0F), InvalidArgument, "(1024, 1024, 1)");
    CHECK_REFUSES(number.launch(queue, {{}, {}, 1 << 30}, pointer_to(a), 1.0F), InvalidArgument, "1073741824");
    CHECK_REFUSES(number.launch(Queue(Device::open("host")), one, pointer_to(a), 1.0F), InvalidArgument, "host",
                  device.info().id);
    CHECK_REFUSES(program.kernel("reverse_rows").launch(queue, one, a.reshape({2, 2, 2, 2, 2, 2, 2})), InvalidArgument,
                  "6 axes");
    CHECK_REFUSES(number.launch(queue, one, 1.0, 1.0F), InvalidArgument, "argument 0", "pointer");
    CHECK_REFUSES(number.launch(queue, one, pointer_to(a), 2), InvalidArgument, "floating-point");
    if (device.info().backend == Backend::opencl) {  // which has sub-buffers
        CHECK_REFUSES(program.kernel("add_to").launch(queue, one, a, pointer_to(a)), Unsupported, "sub-buffer");
    }
    CHECK_REFUSES(program.kernel("reverse_rows").launch(queue, one, pointer_to(a), Index{4}), InvalidArgument,
                  "120 bytes");
    CHECK_REFUSES(program.kernel("calibrate").launch(queue, one, a, a, 1.0F, Index{0}), InvalidArgument, "argument 2",
                  "4 bytes");
    number.launch(queue, {{0}, {}}, pointer_to(a), 1.0F);
    memory.check_unchanged();
}

TEST_CASE("a host function runs between the work before it and the work after it", "[gpu-like]") {
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().supports(MemoryKind::pinned), "pinned memory");
    const Pool pool(queue.device(), {.kind = MemoryKind::pinned});
    const auto resident = to_device(queue, std::vector{1});
    {
        const Array<int> pinned(pool, {1});
        const auto elements = host_span(pinned);
        test::delay(queue);
        for (int digit = 2; digit < 5; ++digit) {
            copy(queue, resident, pinned);
            queue.call([pinned, elements, digit] { elements[0] = elements[0] * 10 + digit; });
            copy(queue, pinned, resident);
        }
    }
    CHECK(to_vector(queue, resident) == std::vector{1234});
    CHECK(pool.stats().used_bytes == 0);
}

TEST_CASE("a host function's exception surfaces at finish, once", "[gpu-like]") {
    const Queue queue(test::each_device());
    queue.call([] { throw std::range_error("the first"); });
    queue.call([] { throw std::range_error("the second"); });
    CHECK_REFUSES(queue.finish(), std::range_error, "the first");
    CHECK_NOTHROW(queue.finish());
    CHECK_REFUSES(queue.call({}), InvalidArgument, "empty");
}
