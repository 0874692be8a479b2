// Pinned pools, host spans, mapped views and registered memory.
#include <algorithm>

#include "tests/support/delay.hpp"
#include "tests/support/fft/rig.hpp"

using namespace lamina;

TEST_CASE("transfers through pinned memory do not block, whatever the strides", "[gpu-like]") {
    const Queue queue(test::each_device());
    const Device device = queue.device();
    SKIP_UNLESS(device.supports(MemoryKind::pinned), "pinned memory");
    const Array<int> pinned(device.pool(MemoryKind::pinned), {2, 6});
    const Array<int> resident(device, {6});
    CHECK(pinned.buffer().kind() == MemoryKind::pinned);
    const auto transfer = [&] {
        copy(queue, pinned[0], resident);
        copy(queue, resident, pinned[1][Range{.step = -1}]);
        fill(queue, pinned[0][Range{.step = 2}], -1);
    };
    transfer();  // which may build kernels and take memory, and so block
    queue.finish();

    const std::span<int> elements = host_span(pinned);
    std::iota(elements.begin(), elements.end(), 0);
    std::optional<test::Gate> gate;
    if (device.info().backend != Backend::host) gate.emplace(queue);
    transfer();
    if (gate) {
        CHECK(elements[6] == 6);
        CHECK(gate->open());
    }
    queue.finish();
    CHECK(std::vector(elements.begin(), elements.end()) == std::vector{-1, 1, -1, 3, -1, 5, 5, 4, 3, 2, 1, 0});
}

TEST_CASE("a transfer on one queue ends while a transform on another is held up") {
    const Device device = test::each_device();
    SKIP_UNLESS(device.supports(MemoryKind::pinned), "pinned memory");
    SKIP_UNLESS(device.info().backend != Backend::host, "queues that run at the same time");
    const Queue compute(device);
    const Queue transfers(device);
    const Pool pool(device);
    const Array<test::c64> signal(pool, {256});
    const Array<int> resident(pool, {100});
    const Array<int> pinned(Pool(device, {.kind = MemoryKind::pinned}), {100});
    const fft::Plan<test::c64> plan(device, {256});
    fill(compute, signal, 1);
    plan.forward(compute, signal, signal);
    compute.finish();
    std::ranges::fill(host_span(pinned), 4);

    test::Gate gate(compute);
    plan.forward(compute, signal, signal);
    copy(transfers, pinned, resident);
    CHECK(to_vector(transfers, resident) == std::vector<int>(100, 4));
    CHECK(gate.open());
}

TEST_CASE("the host's first use of reused pinned memory waits for its earlier owner") {
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().supports(MemoryKind::pinned), "pinned memory");
    const Pool pool(queue.device(), {.kind = MemoryKind::pinned});
    const Array<int> resident(queue.device(), {100});
    {
        const Array<int> early(pool, {100});
        std::ranges::fill(host_span(early), 1);
        test::delay(queue);
        copy(queue, early, resident);
    }
    const Array<int> late(pool, {100});
    std::ranges::fill(host_span(late), 2);
    CHECK(pool.stats().driver_allocations == 1);
    CHECK(to_vector(queue, resident) == std::vector<int>(100, 1));
}

TEST_CASE("a transform and an expression run on pinned arrays") {
    const auto subject = test::each_engine();
    SKIP_UNLESS(subject.device.supports(MemoryKind::pinned), "pinned memory");
    const Array<test::c64> data(subject.device.pool(MemoryKind::pinned), {256});
    const auto values = test::random_values<test::c64>(256);
    std::ranges::copy(values, host_span(data).begin());
    assign(subject.queue, data, -data);
    const auto spectrum = fft::fftn(subject.queue, data, subject.options());
    assign(subject.queue, spectrum, -spectrum);
    CHECK(spectrum.buffer().kind() == MemoryKind::pinned);
    test::check_close(to_vector(subject.queue, spectrum), test::reference_forward(values, {256}), 256);
}

TEST_CASE("any view is mapped for the host, and the rest of its allocation stays in use", "[oclgrind][gpu-like]") {
    const Queue queue(test::each_device());
    test::Guarded memory(queue, 96);
    const auto a = memory.array<int>({4, 6});
    for (const auto& view : {a[1], a.slice(0, {0, 3}).transpose()}) {
        fill(queue, view, 9);
        {
            const MappedView mapped(queue, view);
            CHECK(std::ranges::count(mapped.span(), 9) == view.size());
            std::iota(mapped.span().begin(), mapped.span().end(), 0);
            fill(queue, a[3], 5);
        }
        CHECK(memory.take(view) == test::counting<int>(view.size()));
        CHECK(memory.take(a[3]) == std::vector<int>(6, 5));
        memory.check_unchanged();
    }

    const auto whole = zeros<int>(queue, {8});
    {
        const MappedView mapped(queue, whole);
        mapped.span()[7] = 1;
        if (queue.device().info().backend == Backend::opencl)
            CHECK_REFUSES(fill(queue, whole, 2), InvalidArgument, "mapped");
    }
    {
        const MappedView first(queue, In<int>(whole));
        const MappedView second(queue, In<int>(whole));
        CHECK(first.span()[7] + second.span()[7] == 2);
    }
    const MappedView read_only(queue, whole[-1].broadcast_to({3}));
    CHECK(std::ranges::count(read_only.span(), 1) == 3);
}

TEST_CASE("registered memory is pinned memory until its guard has waited for it", "[gpu-like]") {
    const Queue queue(test::each_device());
    std::vector<int> mine(5000, 1);
    if (!queue.device().supports(Ability::host_registration)) {
        CHECK_REFUSES(RegisteredMemory(queue.device(), mine.data(), 4), Unsupported, queue.device().info().id);
    }
    SKIP_UNLESS(queue.device().supports(Ability::host_registration), "host registration");
    const Array<int> resident(queue.device(), {5000});
    for (const int value : {2, 3}) {
        {
            const RegisteredMemory registration(queue.device(), mine.data(), mine.size() * sizeof(int));
            const Array<int> view(registration.buffer(), {mine.size()});
            CHECK((view.buffer().kind() == MemoryKind::pinned && host_span(view).data() == mine.data()));
            test::delay(queue);
            fill(queue, resident, value);
            copy(queue, resident, view);
        }
        CHECK(mine == std::vector<int>(5000, value));
    }
    CHECK_REFUSES(RegisteredMemory(queue.device(), nullptr, 4), InvalidArgument, "null");
}

TEST_CASE("memory of which only a part is registered can be uploaded and downloaded") {
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().supports(Ability::host_registration), "host registration");
    std::vector<int> values(1 << 21, 7);
    const RegisteredMemory part(queue.device(), values.data(), 4096);
    const Array<int> array = to_device(queue, values);
    fill(queue, array[Range{0, 1}], 8);
    values.back() = 0;
    download(queue, array, values);
    CHECK(values.front() == 8);
    CHECK(std::ranges::count(values, 7) == std::ssize(values) - 1);
}

TEST_CASE("a span of memory that the host cannot address, or of a strided view, is refused") {
    const Device device = test::each_device();
    if (device.info().backend != Backend::host) {
        CHECK_REFUSES(host_span(Array<int>(device, {4})), Unsupported, device.info().id, "MappedView");
    }
    SKIP_UNLESS(device.supports(MemoryKind::pinned), "pinned memory");
    CHECK_REFUSES(host_span(Array<int>(device.pool(MemoryKind::pinned), {2, 3}).transpose()), InvalidArgument,
                  "(4, 12)");
}
