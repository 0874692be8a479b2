// Where managed memory was sent, under the drivers before and after CUDA 12.2.
#include "tests/backends/cuda/raw.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;

namespace {

struct WithManagedPages {
    Device device = Device::open("cuda:0");
    Queue queue{device};
    Array<std::byte> pages{Pool(device, {.kind = MemoryKind::managed}), {2, 1 << 16}};
    bool can_steer = device.supports(Ability::managed_host_span);
};

}  // namespace

TEST_CASE_METHOD(WithManagedPages, "the last prefetch is each GPU, the host, or nowhere if the pages disagree") {
    SKIP_UNLESS(can_steer, "concurrent managed access");
    CHECK(last_prefetch_location(pages) == Location(Nowhere{}));
    for (const Device& gpu : Device::all()) {
        if (gpu.info().backend != Backend::cuda) continue;
        prefetch(queue, pages, gpu);
        queue.finish();
        CHECK(last_prefetch_location(pages) == Location(gpu));
    }
    prefetch(queue, pages[1], Host{});
    queue.finish();
    CHECK(last_prefetch_location(pages[1]) == Location(Host{}));
    CHECK(last_prefetch_location(pages) == Location(Nowhere{}));
}

TEST_CASE_METHOD(WithManagedPages, "the driver takes every advice") {
    SKIP_UNLESS(can_steer, "concurrent managed access");
    for (const Location& place : {Location(device), Location(Host{})}) {
        advise(pages, Advice::read_mostly);
        advise(pages, Advice::accessed_by, place);
        advise(pages, Advice::preferred_location, place);
        CHECK(preferred_location(pages) == place);
        advise(pages, Advice::unset_read_mostly);
        advise(pages, Advice::unset_accessed_by, place);
        advise(pages, Advice::unset_preferred_location);
        CHECK(preferred_location(pages) == Location(Nowhere{}));
    }
}

TEST_CASE_METHOD(WithManagedPages, "a NUMA node is a location from CUDA 12.2 on") {
    SKIP_UNLESS(can_steer, "concurrent managed access");
    if (test::raw::driver().version < 12020) {
        CHECK_REFUSES(prefetch(queue, pages, NumaNode{0}), Unsupported, "12.2");
        return;
    }
    prefetch(queue, pages, NumaNode{0});
    advise(pages, Advice::preferred_location, NumaNode{0});
    advise(pages, Advice::accessed_by, NumaNode{0});
    queue.finish();
    CHECK(last_prefetch_location(pages) == Location(NumaNode{0}));
    CHECK(preferred_location(pages) == Location(NumaNode{0}));
}
