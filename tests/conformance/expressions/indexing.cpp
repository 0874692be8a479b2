// arange, indices, take and scatter_add, and the report of an index that is out of range.
#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {
namespace {

std::vector<int> random_indices(Index count, Index extent, std::mt19937& random) {
    std::vector<int> drawn(count);
    for (int& index : drawn) index = static_cast<int>(static_cast<Index>(random() % (2 * extent)) - extent);
    return drawn;
}

template <class T>
void check_take(const Queue& queue, const Shape& shape, Index count, std::mt19937& random) {
    const Scattered<T> table(queue, shape, random);
    Scattered<T> out(queue, {count}, random);
    INFO(shape << " by " << table.array.strides());
    const Index extent = product_of(shape);
    const auto index = random_indices(count, extent, random);
    assign(queue, out.array, take(table.array, to_device(queue, index)) + out.array);
    for (Index at = 0; at < count; ++at) out.values[at] += table.values[(index[at] + extent) % extent];
    CHECK((out.memory.take(out.array) == out.values));
    out.memory.check_unchanged();
}

template <class T>
void check_scatter(const Queue& queue, const Shape& shape, Index count, std::mt19937& random) {
    Scattered<T> out(queue, shape, random);
    INFO(shape << " by " << out.array.strides());
    const Index extent = product_of(shape);
    const auto index = random_indices(count, extent, random);
    const auto values = whole_numbers<T>(2 * count, random);
    scatter_add(queue, out.array, to_device(queue, index), to_device(queue, values, {2, count}));
    for (Index at = 0; at < 2 * count; ++at) {
        T& total = out.values[(index[at % count] + extent) % extent];
        total = static_cast<T>(total + values[at]);
    }
    CHECK((out.memory.take(out.array) == out.values));
    out.memory.check_unchanged();
}

}  // namespace

TEST_CASE("arange and indices count along an axis, into any view", "[oclgrind][gpu-like]") {
    const Queue queue(each_device());
    std::mt19937 random(randomness().seed);
    const Shape shape{3, 5, 70};
    for (int round = 0; round < 3; ++round) {
        Scattered<int> out(queue, shape, random);
        assign(queue, out.array, indices(shape, 0) * 350 + indices({5, 1}, -2) * 70 + arange(70));
        CHECK((out.memory.take(out.array) == counting<int>(1050)));
        out.memory.check_unchanged();
    }
    CHECK(arange(-3).shape() == Shape{0});
    CHECK(indices(shape, 1).shape() == shape);
    CHECK_REFUSES(indices(shape, 3), InvalidArgument, "indices", "3");
    CHECK_REFUSES(indices({2, -1}, 0), InvalidArgument, "indices", "(2, -1)");
}

TEST_CASE("take indexes any view flat, in C order and from either end", "[oclgrind][gpu-like]") {
    const Queue queue(each_device());
    std::mt19937 random(randomness().seed);
    INFO("seed " << randomness().seed);
    for (const Shape& shape : {Shape{}, Shape{50}, Shape{4, 3, 5}}) check_take<float>(queue, shape, 333, random);
    check_take<std::complex<float>>(queue, {7, 9}, 300, random);
}

TEST_CASE("take reads every kind of element, and may read its own output") {
    const Queue queue(each_device());
    const auto flags = to_device(queue, std::vector<std::uint8_t>{0, 200, 0}).as<bool>();
    const auto halves = to_device(queue, std::vector<float16>{0.5, 1.5, 2.5});
    const auto order = to_device(queue, std::vector<std::int8_t>{-1, 0, 1});
    CHECK(each_evaluated<float, NumberKind::real>(queue, 3,
                                                  {take(flags, order), take(halves, take(order, order)),
                                                   take(halves, -2), take(halves.broadcast_to({2, 3}), order + 4)}) ==
          std::vector<std::vector<float>>{{0, 0, 1}, {1.5, 2.5, 0.5}, {1.5, 1.5, 1.5}, {0.5, 1.5, 2.5}});

    auto want = counting<int>(5000);
    const auto numbers = to_device(queue, want);
    assign(queue, numbers, take(numbers, -1 - arange(5000)));
    std::ranges::reverse(want);
    CHECK((to_vector(queue, numbers) == want));
}

TEST_CASE("scatter_add adds every value, repeats included, into any view", "[oclgrind][gpu-like]") {
    const Queue queue(each_device());
    std::mt19937 random(randomness().seed);
    INFO("seed " << randomness().seed);
    check_scatter<float>(queue, {17}, 300, random);
    check_scatter<std::complex<float>>(queue, {3, 4}, 300, random);
    check_scatter<std::int8_t>(queue, {2}, 300, random);
    check_scatter<std::uint64_t>(queue, {5}, 300, random);
    if (queue.device().info().has_double) check_scatter<double>(queue, {}, 300, random);
}

TEST_CASE("scatter_add counts many terms, and reads its output before it adds") {
    const Queue queue(each_device());
    const auto counts = zeros<int>(queue, {2, 5});
    for (int round = 0; round < 2; ++round) scatter_add(queue, counts, arange(200'000) % 10, 1);
    CHECK(to_vector(queue, counts) == std::vector(10, 40'000));

    const auto numbers = to_device(queue, std::vector(1000, 1));
    scatter_add(queue, numbers, (arange(1000) + numbers) % 1000, numbers + take(numbers, 0));
    CHECK((to_vector(queue, numbers) == std::vector(1000, 3)));
}

TEST_CASE("a bad index touches nothing, is reported once, and leaves the queue working", "[oclgrind][gpu-like]") {
    const Queue queue(each_device());
    Guarded memory(queue, 64);
    const auto table = memory.array<int>({4}, {}, 16);
    memory.set(table, std::vector{1, 2, 3, 4});
    const Array<int> out(queue.device(), {2});
    for (const Index bad : {Index{4}, Index{-5}, Index{1} << 40, Index{INT64_MIN}}) {
        const auto index = to_device(queue, std::vector<Index>{1, bad});
        const std::string words = "index " + std::to_string(bad) + " ";
        assign(queue, out, take(table, index));
        CHECK_REFUSES(queue.finish(), Error, words, "extent of 4");
        scatter_add(queue, table, index, 10);
        CHECK_REFUSES(to_vector(queue, out), Error, words, "extent of 4");
        queue.finish();
    }
    CHECK(memory.take(table) == std::vector{1, 42, 3, 4});
    memory.check_unchanged();

    CHECK_REFUSES(sum(queue, take(table, UINT64_MAX)), Error, "18446744073709551615");
    const Array<int> empty(queue.device(), {0});
    CHECK_REFUSES(sum(queue, take(empty, arange(1))), Error, "index 0", "extent of 0");
    scatter_add(queue, empty, arange(1), 1);
    CHECK_REFUSES(queue.finish(), Error, "index 0", "extent of 0");
    CHECK(sum(queue, take(empty, arange(0))) == 0);
    CHECK(sum(queue, take(table, arange(4))) == 50);
    CHECK_REFUSES(scatter_add(queue, table, arange(3), arange(2)), InvalidArgument, "scatter_add", "(3)", "(2)");
}

}  // namespace lamina::test::expressions
