// The one type of cache.
#include "core/support/bounded_cache.hpp"

#include <chrono>
#include <thread>

#include "tests/support/catch.hpp"

namespace lamina::detail {
namespace {

struct Weighed {
    int number = 0;
    mutable std::size_t weight = 1;

    std::size_t bytes() const { return weight; }
};

std::shared_ptr<Weighed> weighed(int number, std::size_t weight = 1) {
    return std::make_shared<Weighed>(Weighed{number, weight});
}

TEST_CASE("a full cache drops what was used least recently, which lives on while it is held") {
    BoundedCache<int, Weighed> cache(GENERATE(CacheLimits{.bytes = 2}, CacheLimits{.bytes = 100, .entries = 2}));
    std::vector<int> made;
    const auto find = [&](int key) {
        return cache.find_or_make(key, [&] { return weighed(10 * made.emplace_back(key)); });
    };
    find(1);
    const auto held = find(2);
    for (const int key : {1, 3, 1, 2}) CHECK(find(key)->number == 10 * key);
    CHECK(made == std::vector{1, 2, 3, 2});
    CHECK(held->number == 20);
    CHECK(cache.counts().entries == 2);
}

TEST_CASE("a cache weighs its values again as they grow, and keeps the newest whatever it weighs") {
    BoundedCache<int, Weighed> cache({.bytes = 100});
    cache.find_or_make(1, [] { return weighed(1); })->weight = 60;
    cache.find_or_make(2, [] { return weighed(2, 40); });
    CHECK(cache.counts().bytes == 100);
    cache.find_or_make(3, [] { return weighed(3); });
    CHECK(cache.counts().bytes == 41);
    cache.find_or_make(4, [] { return weighed(4, 500); });
    CHECK(cache.counts().entries == 1);
    CHECK(cache.counts().bytes == 500);
}

TEST_CASE("a cache keeps no failure") {
    BoundedCache<int, Weighed> cache({.bytes = 2});
    CHECK_THROWS_AS(cache.find_or_make(1, []() -> std::shared_ptr<Weighed> { throw std::runtime_error("no"); }),
                    std::runtime_error);
    CHECK(cache.counts().entries == 0);
    CHECK(cache.find_or_make(1, [] { return weighed(7); })->number == 7);
}

TEST_CASE("threads that ask a cache for one key share one value", "[threads]") {
    BoundedCache<int, Weighed> cache({.bytes = 2});
    std::atomic<int> made = 0;
    const auto find = [&] {
        cache.find_or_make(1, [&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            return weighed(++made);
        });
    };
    {
        const std::jthread one(find);
        const std::jthread another(find);
        find();
    }
    CHECK(made == 1);
}

}  // namespace
}  // namespace lamina::detail
