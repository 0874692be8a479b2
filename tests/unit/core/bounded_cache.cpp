// The cache behind plans.
#include "core/support/bounded_cache.hpp"

#include <stdexcept>
#include <thread>

#include "tests/support/catch.hpp"

namespace lamina::detail::planner {

TEST_CASE("a full cache drops what was used least recently, which lives on while it is held") {
    BoundedCache<int, int> cache(2);
    std::vector<int> made;
    const auto find = [&](int key) {
        return cache.find_or_make(key, [&] { return std::make_shared<int>(10 * made.emplace_back(key)); });
    };
    find(1);
    const auto held = find(2);
    for (const int key : {1, 3, 1, 2}) CHECK(*find(key) == 10 * key);
    CHECK(made == std::vector{1, 2, 3, 2});
    CHECK(*held == 20);
    CHECK(cache.counts().size == 2);
}

TEST_CASE("a cache keeps no failure") {
    BoundedCache<int, int> cache(2);
    CHECK_THROWS_AS(cache.find_or_make(1, []() -> std::shared_ptr<int> { throw std::runtime_error("no"); }),
                    std::runtime_error);
    CHECK(cache.counts().size == 0);
    CHECK(*cache.find_or_make(1, [] { return std::make_shared<int>(7); }) == 7);
}

TEST_CASE("threads that ask a cache for one key share one value", "[threads]") {
    BoundedCache<int, int> cache(2);
    std::atomic<int> made = 0;
    const auto find = [&] {
        cache.find_or_make(1, [&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            return std::make_shared<int>(++made);
        });
    };
    {
        const std::jthread one(find);
        const std::jthread another(find);
        find();
    }
    CHECK(made == 1);
}

}  // namespace lamina::detail::planner
