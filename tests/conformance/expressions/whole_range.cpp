// Arithmetic where it is easily wrong: signs in division, wide integers, and complex numbers at the ends of the range.
#include <cmath>
#include <numbers>

#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {

TEST_CASE("integers divide towards minus infinity, by zero and by -1 too") {
    using Row = std::vector<Index>;
    const Queue queue(each_device());
    const auto a = to_device(queue, std::vector{7, -7, 7, -7, 6, 5, INT32_MIN, 0});
    const auto b = to_device(queue, std::vector{2, 2, -2, -2, -3, 0, -1, -4});
    const auto wide = to_device(queue, Row{INT64_MAX, INT64_MIN + 1, 1, -1, Index{3} << 60, 5, INT64_MIN, 0});
    const auto huge = cast<std::uint64_t>(wide);
    CHECK(each_evaluated<Index, NumberKind::integer>(
              queue, 8,
              {floor_divide(a, b), a % b, floor_divide(wide, b), wide % b, huge % 10, floor_divide(huge, UINT64_MAX),
               clip(ceil(round(a)), -6, b)}) ==
          std::vector<Row>{{3, -4, -4, 3, -2, 0, INT32_MIN, 0},
                           {1, 1, -1, -1, 0, 0, 0, 0},
                           {INT64_MAX / 2, INT64_MIN / 2, -1, 0, -(Index{1} << 60), 0, INT64_MIN, 0},
                           {1, 1, -1, -1, 0, 0, 0, 0},
                           {7, 9, 1, 5, 8, 5, 8, 0},
                           {0, 0, 0, 1, 0, 0, 0, 0},
                           {2, -6, -2, -6, -3, 0, -6, -4}});
}

TEST_CASE("real numbers round and divide as NumPy's do") {
    const Queue queue(each_device());
    const float inf = HUGE_VALF;
    const auto x = to_device(queue, std::vector{2.5F, -0.5F, 3.5F, -6.0F, 1.0F, -1.0F, 1.0F});
    const auto y = to_device(queue, std::vector{-2.0F, 2.0F, 0.0F, 3.0F, 0.1F, inf, -1.0F});
    const auto powers = to_device(queue, std::vector{1.0F, 10.0F, 1e3F, 1e10F, 0.0F, -1.0F, inf});
    const auto got =
        each_evaluated<float, NumberKind::real>(queue, 7,
                                                {floor(x), ceil(x), round(x), x % y, floor_divide(x, y), clip(x, -1, y),
                                                 round(log10(powers) * 1e4), round(atan2(x, y) * 1e3)});
    const std::vector<std::vector<float>> want{
        {2, -1, 3, -6, 1, -1, 1},           {3, -0.0F, 4, -6, 1, -1, 1},
        {2, -0.0F, 4, -6, 1, -1, 1},        {-1.5, 1.5, NAN, 0, std::fmod(1.0F, 0.1F), inf, -0.0F},
        {-2, -1, inf, -2, 9, -1, -1},       {-2, -0.5, 0, -1, 0.1F, -1, -1},
        {0, 1e4, 3e4, 1e5, -inf, NAN, inf}, {2246, -245, 1571, -1107, 1471, -0.0F, 2356}};
    const auto is_same = [](float a, float b) {
        return std::isnan(b) ? std::isnan(a) : a == b && std::signbit(a) == std::signbit(b);
    };
    for (std::size_t row = 0; row < want.size(); ++row) {
        CAPTURE(row, got[row]);
        CHECK(std::ranges::equal(got[row], want[row], is_same));
    }
}

TEST_CASE("the square of an integer does not wrap, and wide integers meet real scalars in double") {
    const Queue queue(each_device());
    SKIP_UNLESS(queue.device().info().has_double, "double precision");
    const auto one = [&]<class T>(T value) { return to_device(queue, std::vector{value}); };
    const auto lowest = abs2(one(INT32_MIN));
    CHECK(each_evaluated<double, NumberKind::real>(queue, 1,
                                                   {abs2(one(std::uint16_t{65535})), lowest + lowest + lowest,
                                                    abs2(one(Index{1} << 40)), abs2(one(UINT64_MAX))}) ==
          std::vector<std::vector<double>>{{4294836225}, {0x3p62}, {0x1p80}, {0x1p128}});
    CHECK(max(queue, abs2(one(Index{-3'037'000'499}))) == 9'223'372'030'926'249'001);
    CHECK(max(queue, abs2(one(Index{1} << 32))) == INT64_MAX);
    const Array<std::uint64_t> square(queue.device(), {1});
    assign(queue, square, abs2(one(UINT32_MAX)));
    CHECK(to_vector(queue, square)[0] == 0xFFFF'FFFE'0000'0001);

    const Array<std::complex<float>> turn(queue.device(), {1});
    assign(queue, turn, one(1.0F) * polar(1.0, 2 * std::numbers::pi * 0.25 * one(480'000)));
    CHECK(std::abs(to_vector(queue, turn)[0] - 1.0F) < 1e-7F);
}

TEMPLATE_TEST_CASE("complex functions are right wherever their value is in range", "", float, double) {
    using Real = TestType;
    using Limits = std::numeric_limits<Real>;
    using Wide = std::complex<long double>;
    const Queue queue(each_device());
    SKIP_UNLESS(sizeof(Real) == 4 || queue.device().info().has_double, "double precision");

    const Real most = Limits::max();
    const std::vector<Real> parts{0,
                                  Limits::denorm_min() * 3,
                                  -Limits::min(),
                                  std::sqrt(Limits::min()),
                                  Real(0.8),
                                  -2,
                                  std::log(most) + Real(0.2),
                                  -std::log(most) - Real(0.9),
                                  std::sqrt(most) * 2,
                                  most / 2,
                                  -most};
    std::vector<std::complex<Real>> numbers;
    for (const Real first : parts) {
        for (const Real second : parts) numbers.emplace_back(first, second);
    }
    const Index count = std::ssize(numbers);
    const auto z = to_device(queue, numbers);
    const auto check = [&](const char* name, Wide got, Wide want, long double ulps, Wide x, Wide y = 0) {
        if (!(std::abs(want.real()) <= most && std::abs(want.imag()) <= most)) return;
        // A value within rounding of the largest may round to infinity.
        if (std::max(std::abs(want.real()), std::abs(want.imag())) > most * 0.999L && std::isinf(std::abs(got))) return;
        if (std::abs(got - want) <= ulps * (Limits::epsilon() * std::abs(want) + Limits::denorm_min())) return;
        FAIL(name << " of " << x << " and " << y << " is " << got << ", not " << want);
    };

    const Array<std::complex<Real>> table(queue.device(), {count, count});
    assign(queue, table, z.reshape({count, 1}) / z);
    const auto quotients = to_vector(queue, table);
    for (Index at = 0; at < count * count; ++at) {
        const Wide x = numbers[at / count];
        const Wide y = numbers[at % count];
        check("the quotient", quotients[at], x / y, 4, x, y);
    }

    const auto got = each_evaluated<std::complex<Real>, NumberKind::complex>(
        queue, count, {sqrt(z), log(z), log10(z), exp(z), sin(z), cos(z), pow(z, 0.5), pow(z, -1), abs(z), arg(z)});
    for (Index at = 0; at < count; ++at) {
        const Wide x = numbers[at];
        check("sqrt", got[0][at], std::sqrt(x), 8, x);
        check("log", got[1][at], std::log(x), 8, x);
        check("log10", got[2][at], std::log10(x), 8, x);
        check("exp", got[3][at], std::exp(x), 8, x);
        check("sin", got[4][at], std::sin(x), 8, x);
        check("cos", got[5][at], std::cos(x), 8, x);
        check("pow", got[6][at], std::sqrt(x), 32, x, 0.5);
        // At the very ends a power goes through its logarithm, whose error is that many ulp.
        check("pow", got[7][at], 1.0L / x, 2 * std::log(most), x, -1);
        check("abs", got[8][at], std::abs(x), 8, x);
        check("arg", got[9][at], std::arg(x), 8, x);
    }
    CHECK(quotients.back() == Real{1});
}

}  // namespace lamina::test::expressions
