// Managed memory: transforms on it, prefetches, advice and the queries.
#include "tests/support/fft/rig.hpp"

using namespace lamina;

namespace {

// Rows that no page is shared between, for pages of up to 64 KiB, if every other one is left out.
Array<int> rows_of_pages(const Device& device) { return {Pool(device, {.kind = MemoryKind::managed}), {3, 1 << 15}}; }

}  // namespace

TEST_CASE("a transform runs on slices of managed memory with no copy") {
    const auto subject = test::each_engine();
    SKIP_UNLESS(subject.device.supports(MemoryKind::managed), "managed memory");
    test::Rig rig(subject);
    const auto rows = rig.array<test::c64>({3, 256}, subject.device.pool(MemoryKind::managed));
    CHECK(test::stages_nothing(rig.forward<test::c64>(rows[1], rows[2])));
}

TEST_CASE("the host and the device see each other's writes to managed memory", "[oclgrind][gpu-like]") {
    const Queue queue(test::each_device());
    const Device device = queue.device();
    if (!device.supports(MemoryKind::managed)) CHECK_REFUSES(device.pool(MemoryKind::managed), Unsupported, "managed");
    SKIP_UNLESS(device.supports(MemoryKind::managed), "managed memory");
    const Array<int> a(device.pool(MemoryKind::managed), {2, 4});
    {
        const MappedView mapped(queue, a);
        std::iota(mapped.span().begin(), mapped.span().end(), 0);
    }
    copy(queue, a[0][Range{.step = -1}], a[1]);
    CHECK(to_vector(queue, a[1]) == std::vector{3, 2, 1, 0});
    if (device.supports(Ability::managed_host_span)) {
        CHECK(host_span(a)[4] == 3);
    } else {
        CHECK_REFUSES(host_span(a), Unsupported, "managed");
    }
}

TEST_CASE("the last prefetch location is a device, the host, a NUMA node or nowhere", "[gpu-like]") {
    const Queue queue(test::each_device());
    SKIP_UNLESS(queue.device().supports(Ability::prefetch), "prefetching");
    const auto rows = rows_of_pages(queue.device());
    const auto last_is = [&](const Array<int>& view, const Location& location) {
        queue.finish();
        return last_prefetch_location(view) == location;
    };
    fill(queue, rows, 6);
    CHECK(last_is(rows, Nowhere{}));
    prefetch(queue, rows[0][Range{.step = -3}], queue.device());
    CHECK((last_is(rows[0][Range{5, 50}], queue.device()) && last_is(rows[2], Nowhere{}) && last_is(rows, Nowhere{})));
    prefetch(queue, rows, Host{});
    CHECK(last_is(rows, Host{}));
    if (queue.device().supports(Ability::numa_locations)) {
        prefetch(queue, rows[2], NumaNode{0});
        CHECK((last_is(rows[2], NumaNode{0}) && last_is(rows[0], Host{}) && last_is(rows, Nowhere{})));
    } else {
        CHECK_REFUSES(prefetch(queue, rows[2], NumaNode{0}), Unsupported, "NUMA");
    }
    CHECK(last_is(rows[Range{0, 0}], Nowhere{}));
    CHECK(to_vector(queue, rows) == std::vector<int>(rows.size(), 6));
}

TEST_CASE("advice sets and clears the preferred location") {
    const Device device = test::each_device();
    SKIP_UNLESS(device.supports(Ability::prefetch), "advice");
    const auto rows = rows_of_pages(device);
    const auto preferred_is = [](const Array<int>& view, const Location& location) {
        return preferred_location(view) == location;
    };
    advise(rows, Advice::read_mostly);
    advise(rows, Advice::accessed_by, device);
    CHECK(preferred_is(rows, Nowhere{}));
    advise(rows[0], Advice::preferred_location, device);
    advise(rows[2], Advice::preferred_location, Host{});
    CHECK((preferred_is(rows[0], device) && preferred_is(rows[2], Host{}) && preferred_is(rows, Nowhere{})));
    advise(rows[0], Advice::unset_preferred_location);
    CHECK((preferred_is(rows[0], Nowhere{}) && preferred_is(rows[2], Host{})));
}

TEST_CASE("steering other memory, or to a place that is not there, is refused") {
    const Queue queue(test::each_device());
    CHECK_REFUSES(prefetch(queue, zeros<int>(queue, {4}), Host{}), InvalidArgument, "device memory, not managed");
    CHECK_REFUSES(preferred_location(zeros<int>(queue, {4})), InvalidArgument, "not managed");
    SKIP_UNLESS(queue.device().supports(MemoryKind::managed), "managed memory");
    const auto rows = rows_of_pages(queue.device());
    CHECK_REFUSES(prefetch(queue, rows, Nowhere{}), InvalidArgument, "location");
    CHECK_REFUSES(prefetch(queue, rows, NumaNode{9999}), InvalidArgument, "9999");
    CHECK_REFUSES(advise(rows, Advice::preferred_location), InvalidArgument, "location");
}
