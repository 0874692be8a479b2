// The types that an expression computes in, and its conversions.
#include <cstdint>
#include <limits>

#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {

TEST_CASE("a double scalar leaves the work on a float array in single precision") {
    const Queue queue(each_device());
    SKIP_UNLESS(queue.device().info().has_double, "double precision");
    const auto single = to_device(queue, std::vector{1.0F});
    const auto wide = to_device(queue, std::vector{1.0});
    const auto whole = to_device(queue, std::vector<std::int16_t>{1});
    const double tiny = 0x1p-40;  // lost when it is added to 1 in single precision
    const auto results = each_evaluated<double, NumberKind::real>(
        queue, 1,
        {single + tiny, single + whole * tiny, single + where(whole > 0, tiny, 0.0),
         real(single + std::complex(tiny, 0.0)), cast<float>(wide) + tiny, wide + tiny, single + wide * tiny,
         cast<double>(single) + tiny, whole + tiny});
    CHECK(results ==
          std::vector<std::vector<double>>{{1}, {1}, {1}, {1}, {1}, {1 + tiny}, {1 + tiny}, {1 + tiny}, {1 + tiny}});
}

TEST_CASE("a wide integer beside a real scalar is double, and beside a float array single") {
    const Queue queue(each_device());
    SKIP_UNLESS(queue.device().info().has_double, "double precision");
    const auto single = to_device(queue, std::vector{1.0F});
    const auto whole = to_device(queue, std::vector{1 << 30});
    CHECK(each_evaluated<double, NumberKind::real>(
              queue, 1, {single + whole * 1.0, single + whole, cast<float>(whole + 0.5 - whole)}) ==
          std::vector<std::vector<double>>{{0x1p30 + 1}, {0x1p30}, {0.5}});
}

TEST_CASE("only a double array needs a device with double precision", "[single-precision]") {
    const Queue queue(each_device());
    const auto whole = to_device(queue, std::vector{1, 2, 5});
    const Array<float> total(queue.device(), {1});
    sum(queue, total, where(whole / 2 < 0.75, abs(polar(0.5, whole * 1.0)), pow(whole, 2) + cast<int>(whole * 1.5)));
    CHECK(std::abs(to_vector(queue, total)[0] - 39.5F) < 1e-5F);
    if (queue.device().info().has_double) return;
    const Array<double> wide(queue.device(), {1});
    CHECK_REFUSES(assign(queue, total, wide), Unsupported, "assign", "double precision");
    CHECK_REFUSES(sum(queue, wide, whole), Unsupported, "sum", "double precision");
}

TEST_CASE("arrays of bool and of every integer are read by value", "[oclgrind]") {
    const Queue queue(each_device());
    const auto ends = [&]<class T>(T /*type*/) {
        return to_device(queue, std::vector<T>{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()});
    };
    const auto flags = to_device(queue, std::vector<std::uint8_t>{0, 200}).as<bool>();
    const auto results = each_evaluated<float, NumberKind::real>(
        queue, 2,
        {flags * 1.0, ends(std::int8_t{}) * 1.0, ends(std::uint8_t{}) * 1.0, ends(std::int16_t{}) * 1.0,
         ends(std::uint16_t{}) * 1.0, ends(std::int32_t{}) * 1.0, ends(std::uint32_t{}) * 1.0,
         ends(std::int64_t{}) * 1.0, ends(std::uint64_t{}) * 1.0});
    CHECK(results == std::vector<std::vector<float>>{{0, 1},
                                                     {-128, 127},
                                                     {0, 255},
                                                     {-32768, 32767},
                                                     {0, 65535},
                                                     {-0x1p31F, 0x1p31F},
                                                     {0, 0x1p32F},
                                                     {-0x1p63F, 0x1p63F},
                                                     {0, 0x1p64F}});
}

TEST_CASE("integer arithmetic is exact, and wraps round") {
    using Row = std::vector<std::int64_t>;
    const Queue queue(each_device());
    const auto small = to_device(queue, std::vector<std::int16_t>{-300, 7, 32767});
    const auto large = to_device(queue, Row{(Index{1} << 62) + 1, -5, 0});
    const auto results = each_evaluated<std::int64_t, NumberKind::integer>(
        queue, 3,
        {small * small, cast<std::int64_t>(small * small * 4), large + small, abs(small), -large,
         minimum(small, std::size_t{3}), maximum(large, small), cast<std::int8_t>(small), cast<std::uint8_t>(small),
         cast<std::uint32_t>(large), (small > 0) + (large > 0) + cast<bool>(large), cast<int>(small / 2),
         cast<int>(pow(minimum(small, 7), 2))});
    CHECK(results == std::vector<Row>{{90000, 49, 1073676289},
                                      {360000, 196, -262140},
                                      {(Index{1} << 62) - 299, 2, 32767},
                                      {300, 7, 32767},
                                      {-(Index{1} << 62) - 1, 5, 0},
                                      {-300, 3, 3},
                                      {(Index{1} << 62) + 1, 7, 32767},
                                      {-44, 7, -1},
                                      {212, 7, 255},
                                      {1, 4294967291, 0},
                                      {2, 2, 1},
                                      {-150, 3, 16383},
                                      {90000, 49, 49}});
}

TEST_CASE("a uint64_t leaves a negative number negative, and compares with it exactly") {
    using Row = std::vector<std::int64_t>;
    const Queue queue(each_device());
    const auto sizes = to_device(queue, std::vector<std::uint64_t>{0, 3, UINT64_MAX});
    const auto steps = to_device(queue, std::vector{-1, -2, -1});
    const auto results = each_evaluated<std::int64_t, NumberKind::integer>(
        queue, 3,
        {sizes > -1, steps<sizes, sizes <= steps, equal(sizes, steps),
                           steps * sizes<0, maximum(steps, sizes) < 1, sizes - 1> 2, sizes*(steps < 0)> 2});
    CHECK(results ==
          std::vector<Row>{{1, 1, 1}, {1, 1, 1}, {0, 0, 0}, {0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 0, 1}, {0, 1, 1}});
    const auto extremes =
        each_evaluated<float, NumberKind::real>(queue, 3,
                                                {maximum(steps, sizes) * 1.0, maximum(sizes, -steps) * 1.0,
                                                 minimum(sizes, -steps) * 1.0, minimum(steps, sizes) * 1.0});
    CHECK(extremes == std::vector<std::vector<float>>{{0, 3, 0x1p64F}, {1, 3, 0x1p64F}, {0, 2, 1}, {-1, -2, -1}});
}

TEST_CASE("an expression takes in a narrower kind of number") {
    using Complex = std::complex<float>;
    const Queue queue(each_device());
    const auto x = to_device(queue, std::vector{-4.0F, 9.0F});
    Expression<NumberKind::real> total = 0;
    for (const int weight : {1, 2}) total = total + weight * x;
    const Expression<NumberKind::complex> widened = x;
    CHECK(each_evaluated<Complex, NumberKind::complex>(queue, 2, {total, sqrt(widened), x > 0}) ==
          std::vector<std::vector<Complex>>{{-12, 27}, {{0, 2}, 3}, {0, 1}});
    STATIC_REQUIRE(!std::is_convertible_v<Array<Complex>, Expression<NumberKind::real>>);
}

TEST_CASE("a real number becomes an integer by truncation, stopping at the ends of the range", "[oclgrind]") {
    using Row = std::vector<std::int64_t>;
    const Queue queue(each_device());
    const auto x = to_device(queue, std::vector{-2.9F, 127.9F, 3e9F, -HUGE_VALF, HUGE_VALF, NAN});
    const auto results = each_evaluated<std::int64_t, NumberKind::integer>(
        queue, 6,
        {cast<std::int8_t>(x), cast<std::uint16_t>(x), cast<std::int32_t>(x), cast<std::uint32_t>(x),
         cast<std::int64_t>(x), cast<std::int64_t>(cast<std::uint64_t>(x))});
    CHECK(results == std::vector<Row>{{-2, 127, 127, -128, 127, 0},
                                      {0, 127, 65535, 0, 65535, 0},
                                      {-2, 127, INT32_MAX, INT32_MIN, INT32_MAX, 0},
                                      {0, 127, 3000000000, 0, UINT32_MAX, 0},
                                      {-2, 127, 3000000000, INT64_MIN, INT64_MAX, 0},
                                      {0, 127, 3000000000, 0, -1, 0}});
}

TEST_CASE("an expression is converted to the type of its output", "[oclgrind]") {
    const Queue queue(each_device());
    const auto x = to_device(queue, std::vector{-1.5F, 0.0F, 300.0F});
    Guarded memory(queue, 64);
    const auto flags = memory.array<bool>({3}, {}, 1);
    const auto bytes = memory.array<std::uint8_t>({3}, {2}, 5);
    const auto numbers = memory.array<std::complex<float>>({3}, {}, 12);
    assign(queue, flags, x);
    assign(queue, bytes, x);
    assign(queue, numbers, x);
    CHECK(memory.take(flags.as<std::uint8_t>()) == std::vector<std::uint8_t>{1, 0, 1});
    CHECK(memory.take(bytes) == std::vector<std::uint8_t>{0, 0, 255});
    CHECK(memory.take(numbers) == std::vector<std::complex<float>>{-1.5F, 0.0F, 300.0F});
    memory.check_unchanged();
}

TEST_CASE("an expression keeps its arrays alive, and reads them when it runs") {
    const Queue queue(each_device());
    auto values = to_device(queue, std::vector{1.0F, 2.0F, 3.0F, 4.0F}, {2, 2});
    const auto doubled = values[1] * 2;
    fill(queue, values[1], 5.0F);
    values = zeros<float>(queue, {2, 2});
    assign(queue, values[0], doubled);
    CHECK(doubled.shape() == Shape{2});
    CHECK(to_vector(queue, values) == std::vector{10.0F, 10.0F, 0.0F, 0.0F});
}

TEST_CASE("a subexpression that is used twice is computed once") {
    const Queue queue(each_device());
    const auto x = to_device(queue, std::vector{1.0F, -3.0F});
    Expression<NumberKind::real> doubling = x;
    for (int level = 0; level < 60; ++level) doubling = doubling + doubling;  // written out, 2^60 terms
    assign(queue, x, doubling);
    CHECK(to_vector(queue, x) == std::vector{0x1p60F, -0x3p60F});
}

}  // namespace lamina::test::expressions
