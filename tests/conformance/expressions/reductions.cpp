// sum, min and max over any axes: their values, their accuracy and their bits.
#include <cmath>
#include <thread>

#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {
namespace {

template <class T, class Reduce, class Combine>
void check_reduction(const Queue& queue, const Shape& shape, const Shape& kept, std::mt19937& random, T start,
                     const Reduce& reduce, const Combine& combine) {
    const Scattered<T> in(queue, shape, random);
    Scattered<T> out(queue, kept, random);
    INFO(shape << " by " << in.array.strides() << " into " << kept << " by " << out.array.strides());
    reduce(out.array, in.array);

    std::vector<T> want(out.values.size(), start);
    for (Index flat = 0; flat < std::ssize(in.values); ++flat) {
        T& result = want[position_in(kept, shape, flat)];
        result = combine(result, in.values[flat]);
    }
    CHECK((out.memory.take(out.array) == want));
    out.memory.check_unchanged();
}

template <class T>
void check_sum(const Queue& queue, const Shape& shape, const Shape& kept, std::mt19937& random) {
    const auto reduce = [&](const Array<T>& out, const Array<T>& in) { sum(queue, out, in); };
    check_reduction(queue, shape, kept, random, T{}, reduce, std::plus<>());
}

template <class T>
T only_value(const Queue& queue, const Array<T>& array) {
    return to_vector(queue, array).at(0);
}

}  // namespace

TEST_CASE("a sum runs over the axes where the output's extent is 1, in any layout") {
    const Queue queue(each_device());
    std::mt19937 random(randomness().seed);
    INFO("seed " << randomness().seed);
    const std::vector<Shape> shapes{{}, {1}, {70001}, {3, 3000}, {3000, 3}, {131, 4100}, {3, 140, 65}, {2, 3, 4}};
    for (int round = 0; round < randomness().rounds; ++round) {
        for (const Shape& shape : shapes) {
            for (unsigned axes = 0; axes < 1U << shape.size(); ++axes) {
                Shape kept = shape;
                for (Index axis = 0; axis < static_cast<Index>(shape.size()); ++axis) {
                    if ((axes >> axis & 1U) != 0) kept[axis] = 1;
                }
                check_sum<float>(queue, shape, kept, random);
            }
        }
    }
}

TEST_CASE("short rows of every length are summed, in whole tiles and in the last") {
    const Queue queue(each_device());
    constexpr Index rows = 150;
    for (Index length = 2; length <= 130; ++length) {
        INFO("rows of " << length);
        const auto terms = to_device(queue, counting<float>(rows * length), {rows, length});
        const Array<float> totals(queue.device(), {rows, 1});
        sum(queue, totals, terms);
        std::vector<float> want(rows);
        for (Index flat = 0; flat < terms.size(); ++flat) want[flat / length] += static_cast<float>(flat);
        CHECK(to_vector(queue, totals) == want);
    }
}

TEST_CASE("complex numbers are summed over alternate axes of many", "[oclgrind][gpu-like]") {
    const Queue queue(each_device());
    std::mt19937 random(1);
    check_sum<std::complex<float>>(queue, {3, 2, 5, 2, 37}, {1, 2, 1, 2, 1}, random);
    check_sum<std::complex<float>>(queue, {70, 40}, {1, 40}, random);
}

TEST_CASE("min and max pick the extremes along any axis") {
    const Queue queue(each_device());
    std::mt19937 random(1);
    for (const Shape& kept : {Shape{1, 1}, Shape{5, 1}, Shape{1, 300}}) {
        check_reduction(
            queue, {5, 300}, kept, random, HUGE_VALF,
            [&](const auto& out, const auto& in) { min(queue, out, in + 20); },
            [](float least, float value) { return std::min(least, value + 20); });
        check_reduction(
            queue, {5, 300}, kept, random, INT32_MIN,
            [&](const auto& out, const auto& in) { max(queue, out, in - 20); },
            [](int most, int value) { return std::max(most, value - 20); });
    }
}

TEST_CASE("NaN and infinity pass through a reduction") {
    const Queue queue(each_device());
    std::vector<float> values(2000, 1.0F);
    values[777] = NAN;
    values[1777] = HUGE_VALF;
    const auto in = to_device(queue, values, {2, 1000});
    const Array<float> out(queue.device(), {3, 2, 1});
    sum(queue, out[0], in);
    max(queue, out[1], in);
    min(queue, out[2], in);
    const auto results = to_vector(queue, out(all, 0));
    CHECK(std::all_of(results.begin(), results.end(), [](float result) { return std::isnan(result); }));
    CHECK(to_vector(queue, out(all, 1)) == std::vector{HUGE_VALF, HUGE_VALF, 1.0F});
}

TEST_CASE("a sum of 10^8 floats has a relative error under 1e-5") {
    const Queue queue(each_device());
    // Equal terms are the hard case, as their rounding errors all fall on one side.
    const auto terms = to_device(queue, std::vector(10000, 0.1F)).broadcast_to({10000, 10000});
    const Array<float> total(queue.device(), {1, 1});
    sum(queue, total, terms);
    CHECK(std::abs(only_value(queue, total) / (1e8 * double{0.1F}) - 1) < 1e-5);
}

TEST_CASE("a long sum down the columns is as accurate as one along the rows") {
    const Queue queue(each_device());
    const auto terms = to_device(queue, std::vector(16, 0.1F)).broadcast_to({1000000, 16});
    const Array<float> totals(queue.device(), {1, 16});
    sum(queue, totals, terms);
    for (const float total : to_vector(queue, totals)) CHECK(std::abs(total / (1e6 * double{0.1F}) - 1) < 1e-5);
}

TEST_CASE("a sum has the same bits in every run, at any offset and with any number of threads", "[threads]") {
    const Queue queue(each_device());
    std::mt19937 random(1);
    std::vector<float> values(600000);
    for (float& value : values) value = std::normal_distribution<float>()(random);
    const Array<float> room(queue.device(), {values.size() + 3});
    const Array<float> total(queue.device(), {1});
    std::vector<float> totals;
    for (int threads = 1; threads <= 3; ++threads) {
        const auto terms = room[Range{threads, threads + std::ssize(values)}];
        upload(queue, values, terms);
        set_cpu_threads(threads);
        sum(queue, total, terms);
        totals.push_back(only_value(queue, total));
    }
    set_cpu_threads(0);
    CHECK(totals == std::vector(3, totals[0]));
    CHECK(std::abs(totals[0] - std::accumulate(values.begin(), values.end(), 0.0)) < 0.01);
}

TEST_CASE("integers and booleans are summed exactly, and floats in the precision of a wider output") {
    const Queue queue(each_device());
    const auto samples = to_device(queue, std::vector<std::int16_t>(100001, 32767));
    const Array<std::int64_t> total(queue.device(), {1});
    sum(queue, total, samples);
    CHECK(only_value(queue, total) == Index{100001} * 32767);
    const Array<int> count(queue.device(), {1});
    sum(queue, count, samples > 0);
    CHECK(only_value(queue, count) == 100001);

    SKIP_UNLESS(queue.device().info().has_double, "double precision");
    const Array<double> wide(queue.device(), {1});
    sum(queue, wide, to_device(queue, std::vector{0x1p30F, 1.0F, 1.0F}));
    CHECK(only_value(queue, wide) == 0x1p30 + 2);
}

TEST_CASE("a sum of broadcast operands may be written over one of them") {
    const Queue queue(each_device());
    const auto a = to_device(queue, std::vector{1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F}, {2, 3});
    sum(queue, a[Range{0, 1}], a(all, Range{0, 1}) * a[0]);
    CHECK(to_vector(queue, a) == std::vector{5.0F, 10.0F, 15.0F, 4.0F, 5.0F, 6.0F});
    sum(queue, a[1], 2.5);
    CHECK(to_vector(queue, a[1]) == std::vector{2.5F, 2.5F, 2.5F});
}

TEST_CASE("a sum of no terms is zero, and there is no least of none") {
    const Queue queue(each_device());
    const auto out = to_device(queue, std::vector{7.0F, 7.0F}, {1, 2});
    const Array<float> none(queue.device(), {0, 2});
    CHECK_REFUSES(min(queue, out, none), InvalidArgument, "min", "(0, 2)");
    CHECK(to_vector(queue, out) == std::vector{7.0F, 7.0F});
    sum(queue, out, none);
    CHECK(to_vector(queue, out) == std::vector{0.0F, 0.0F});
}

TEST_CASE("a reduction refuses an output of the wrong shape, and changes nothing") {
    const Queue queue(each_device());
    const Guarded memory(queue, 256);
    const auto a = memory.array<float>({3, 4});
    CHECK_REFUSES(sum(queue, a[0], a), InvalidArgument, "sum", "(3, 4)", "(4", "rank");
    CHECK_REFUSES(sum(queue, a[0], a(1, 1) * 2), InvalidArgument, "sum", "()", "rank");
    CHECK_REFUSES(max(queue, a[Range{0, 2}], a), InvalidArgument, "max", "(3, 4)", "(2, 4)");
    CHECK_REFUSES(sum(queue, a, a[Range{0, 1}]), InvalidArgument, "(3, 4)", "(1, 4)");
    CHECK_REFUSES(sum(queue, a, a + a.transpose()), InvalidArgument, "(3, 4)", "(4, 3)");
    memory.check_unchanged();
}

TEST_CASE("several threads evaluate one expression at once", "[threads]") {
    const Device device = each_device();
    const Queue queue(device);
    const auto shared = abs2(to_device(queue, std::vector(1000, 3.0F)));
    queue.finish();
    std::vector<float> totals(4);
    std::vector<std::thread> threads;
    threads.reserve(totals.size());
    for (float& total : totals) {
        threads.emplace_back([&, result = &total] {
            const Queue own(device);
            const Array<float> out(device, {1});
            for (int step = 0; step < 20; ++step) sum(own, out, shared);
            *result = only_value(own, out);
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(totals == std::vector(4, 9000.0F));
}

}  // namespace lamina::test::expressions
