// The range allocator, the sizes of slabs and the ledger of pages.
#include <map>
#include <random>

#include "core/memory/location_ledger.hpp"
#include "core/memory/slab_sizes.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;
using detail::RangeAllocator;

TEST_CASE("ranges never overlap, a request fails only if no gap fits, and freeing joins everything") {
    constexpr std::size_t slab_bytes = 1 << 20;
    RangeAllocator allocator(RangeAllocator::Fit::split);
    const auto first = allocator.add_slab(7, slab_bytes, 16);
    std::map<std::size_t, RangeAllocator::Range> live{{0, first}};
    INFO("seed " << test::randomness().seed);
    std::mt19937 random(test::randomness().seed);

    for (int step = 0; step < 20000 * test::randomness().rounds; ++step) {
        if (!live.empty() && random() % 5 < 2) {
            const auto victim = std::next(live.begin(), static_cast<Index>(random() % live.size()));
            allocator.free(victim->second.id);
            live.erase(victim);
            continue;
        }
        const std::size_t bytes = 16 * (1 + random() % (std::size_t{2} << random() % 13));
        const auto range = allocator.allocate(bytes);
        if (range) REQUIRE((range->slab == 7 && range->size == bytes && live.emplace(range->offset, *range).second));
        std::size_t end = 0;
        std::size_t longest_gap = 0;
        for (const auto& [offset, taken] : live) {
            if (offset < end) FAIL("two ranges overlap at " << offset);
            longest_gap = std::max(longest_gap, offset - end);
            end = offset + taken.size;
        }
        REQUIRE(end <= slab_bytes);
        if (!range) REQUIRE(std::max(longest_gap, slab_bytes - end) < bytes);
    }
    CHECK(allocator.describe(first.id).live_allocations == live.size());
    CHECK_FALSE(allocator.remove_slab(first.id));
    for (const auto& entry : live) allocator.free(entry.second.id);
    CHECK(allocator.describe(first.id).largest_free_bytes == slab_bytes);
    CHECK(allocator.remove_slab(first.id));
    CHECK_FALSE(allocator.allocate(16));
}

TEST_CASE("a whole slab is reused only by a close fit") {
    RangeAllocator allocator(RangeAllocator::Fit::whole);
    allocator.free(allocator.add_slab(0, 9000, 9000).id);
    CHECK_FALSE(allocator.allocate(9001));
    CHECK_FALSE(allocator.allocate(7999));
    CHECK(allocator.allocate(8000).value().size == 9000);
    CHECK_FALSE(allocator.allocate(16));
}

TEST_CASE("a large slab wastes under 1%, and a limit makes slabs small") {
    for (const auto fit : {RangeAllocator::Fit::split, RangeAllocator::Fit::whole}) {
        for (std::size_t bytes = 9 * detail::mebibyte; bytes < std::size_t{1} << 40; bytes += bytes / 7) {
            const std::size_t slab = detail::slab_bytes_for(bytes, fit, SIZE_MAX);
            REQUIRE((slab >= bytes && slab - bytes < bytes / 100));
        }
    }
    CHECK(detail::slab_bytes_for(256, RangeAllocator::Fit::split, SIZE_MAX) == 2 * detail::mebibyte);
    CHECK(detail::slab_bytes_for(3072, RangeAllocator::Fit::split, detail::mebibyte) == 21 * 3072);
}

TEST_CASE("a ledger rounds to pages, and says Nowhere of pages that disagree") {
    constexpr std::size_t page = detail::page_bytes;
    detail::LocationLedger ledger;
    const auto is = [&](std::size_t offset, std::size_t size, const Location& place) {
        return ledger.get(offset, size) == place;
    };
    CHECK(is(0, 10 * page, Nowhere{}));
    ledger.set(page + 1, 3 * page, Host{});
    ledger.set(2 * page, 1, NumaNode{1});
    CHECK((is(0, page, Nowhere{}) && is(page, page, Host{}) && is(2 * page, page, NumaNode{1})));
    CHECK((is(3 * page, 2 * page, Host{}) && is(5 * page, 1, Nowhere{}) && is(page, page + 1, Nowhere{})));
    ledger.set(2 * page, page, Host{});
    CHECK(is(page, 4 * page, Host{}));
}
