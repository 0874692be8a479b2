// Every function of an expression against the C++ library in long double, on ordinary and on extreme arguments.
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {
namespace {

using Exact = std::complex<long double>;

template <NumberKind domain, class Value>
struct FunctionCase {
    const char* name;
    Expression<domain> expression;
    std::function<Value(Value, Value)> exact;
};

// A formula of x and y is written once, and applied both to the arrays `u` and `v` and to two numbers.
#define OF_X_AND_Y(formula) [](auto x, [[maybe_unused]] auto y) { return formula; }
#define FUNCTION_CASE(formula) \
    { #formula, OF_X_AND_Y(formula)(u, v), OF_X_AND_Y(formula) }

template <class Real>
bool is_near(Exact got, Exact want, long double ulps) {
    const auto is_same = [](long double first, long double second) {
        const auto rounded = static_cast<Real>(second);
        return std::isnan(second) ? std::isnan(first) : first == rounded;
    };
    if (is_same(got.real(), want.real()) && is_same(got.imag(), want.imag())) return true;
    using Limits = std::numeric_limits<Real>;
    return std::isfinite(std::abs(want)) &&
           std::abs(got - want) <= ulps * Limits::epsilon() * std::abs(want) + Limits::min();
}

template <class Real, class T, NumberKind domain, class Value>
void check_cases(const Queue& queue, const std::vector<FunctionCase<domain, Value>>& cases, const std::vector<T>& xs,
                 const std::vector<T>& ys, long double ulps) {
    std::vector<Expression<domain>> rows;
    rows.reserve(cases.size());
    for (const auto& one : cases) rows.push_back(one.expression);
    const auto results = each_evaluated<T>(queue, std::ssize(xs), rows);
    for (std::size_t row = 0; row < cases.size(); ++row) {
        for (std::size_t index = 0; index < xs.size(); ++index) {
            const Exact want = cases[row].exact(xs[index], ys[index]);
            if (is_near<Real>(Exact(results[row][index]), want, ulps)) continue;
            FAIL_CHECK(cases[row].name << " of x = " << xs[index] << " and y = " << ys[index] << " is "
                                       << results[row][index] << ", off by " << Exact(results[row][index]) - want);
            break;
        }
    }
    CHECK(results.size() == cases.size());
}

}  // namespace

TEMPLATE_TEST_CASE("real functions are right to a few ulp, at the ends of their ranges too", "", float, double) {
    using Real = TestType;
    using Limits = std::numeric_limits<Real>;
    const Queue queue(each_device());
    SKIP_UNLESS(sizeof(Real) == 4 || queue.device().info().has_double, "double precision");

    std::vector<Real> special{0,
                              1,
                              2,
                              Real(0.5),
                              Real(1e-20),
                              88,
                              89,
                              700,
                              710,
                              38999,
                              40000,
                              Real(1e15),
                              std::numbers::pi_v<Real>,
                              Limits::min(),
                              Limits::max(),
                              Limits::infinity()};
    for (const Real value : std::vector(special)) special.push_back(-value);
    special.push_back(Limits::quiet_NaN());
    std::vector<Real> xs;
    std::vector<Real> ys;
    for (const Real first : special) {
        xs.insert(xs.end(), special.size(), first);
        ys.insert(ys.end(), special.begin(), special.end());
    }
    std::mt19937 random(randomness().seed);
    INFO("seed " << randomness().seed);
    std::uniform_real_distribution<Real> ordinary(-20, 20);
    for (int count = 0; count < 1000; ++count) {
        xs.push_back(ordinary(random));
        ys.push_back(ordinary(random));
    }

    using std::abs, std::arg, std::cos, std::exp, std::log, std::pow, std::sin, std::sqrt;
    const auto u = to_device(queue, xs);
    const auto v = to_device(queue, ys);
    const std::vector<FunctionCase<NumberKind::real, long double>> cases{
        FUNCTION_CASE(x + y),
        FUNCTION_CASE(x - y),
        FUNCTION_CASE(x * y),
        FUNCTION_CASE(x / y),
        FUNCTION_CASE(-x),
        FUNCTION_CASE(+x),
        FUNCTION_CASE(abs(x)),
        FUNCTION_CASE(sqrt(x)),
        FUNCTION_CASE(exp(x)),
        FUNCTION_CASE(log(x)),
        FUNCTION_CASE(sin(x)),
        FUNCTION_CASE(cos(x)),
        FUNCTION_CASE(pow(x, y)),
        FUNCTION_CASE(pow(x, 3)),
        FUNCTION_CASE(pow(2, x)),
        FUNCTION_CASE(1 / x),
        FUNCTION_CASE(1.5 - x),
        FUNCTION_CASE(1.0 * (x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x == 1) + 32 * (2 != y)),
        {"equal", 1.0 * equal(u, v) + 2 * not_equal(u, v), [](auto a, auto b) { return a == b ? 1 : 2; }},
        {"logic", where(((u < 1) & (v < 1)) | ~(u < v), u, v),
         [](auto a, auto b) { return (a < 1 && b < 1) || !(a < b) ? a : b; }},
        {"arg", arg(u), [](auto a, auto) { return std::atan2(0.0L, a); }},
        {"abs2", abs2(u), [](auto a, auto) { return a * a; }},
        {"parts", real(conj(u)) + imag(u), [](auto a, auto) { return a; }},
        {"minimum", minimum(u, v), [](auto a, auto b) { return std::isnan(a) || a < b ? a : b; }},
        {"maximum", maximum(u, v), [](auto a, auto b) { return std::isnan(a) || a > b ? a : b; }}};
    // OpenCL allows pow() 16 ulp.
    check_cases<Real>(queue, cases, xs, ys, 16);
}

TEMPLATE_TEST_CASE("complex functions are right to a few ulp, on the axes and cuts too", "", float, double) {
    using Real = TestType;
    using Complex = std::complex<Real>;
    const Queue queue(each_device());
    SKIP_UNLESS(sizeof(Real) == 4 || queue.device().info().has_double, "double precision");

    std::vector<Complex> xs{{0, 0}, {0, 0}, {-4, 0}, {-4, -Real(0)}, {0, 2}, {0, -2}, {3, 0}, {1, 1}};
    std::vector<Complex> ys{{2, 1}, {3, 0}, {0.5, 0}, {0.5, 0}, {2, 0}, {0, 1}, {0, -2}, {1, 1}};
    std::mt19937 random(randomness().seed);
    INFO("seed " << randomness().seed);
    std::uniform_real_distribution<Real> length(Real(1.5), 3);
    std::uniform_real_distribution<Real> angle(-4, 4);
    for (int count = 0; count < 500; ++count) {
        for (auto* values : {&xs, &ys}) {
            const Real radius = length(random);
            values->push_back(std::polar(radius, angle(random)));
        }
    }

    const auto u = to_device(queue, xs);
    const auto v = to_device(queue, ys);
    using std::polar;
    static const Exact i(0, 1);
    const std::vector<FunctionCase<NumberKind::complex, Exact>> cases{
        FUNCTION_CASE(x + y),
        FUNCTION_CASE(x - y),
        FUNCTION_CASE(x * y),
        FUNCTION_CASE(x / y),
        FUNCTION_CASE(-x),
        FUNCTION_CASE(conj(x)),
        FUNCTION_CASE(sqrt(x)),
        FUNCTION_CASE(exp(x)),
        FUNCTION_CASE(log(x)),
        FUNCTION_CASE(sin(x)),
        FUNCTION_CASE(cos(x)),
        FUNCTION_CASE(pow(x, y)),
        FUNCTION_CASE(pow(x, abs(y))),
        FUNCTION_CASE(pow(abs(y), x)),
        FUNCTION_CASE(imag(x) + i * real(y)),
        FUNCTION_CASE(abs(x) + i * arg(x)),
        FUNCTION_CASE(real(y) - x),
        FUNCTION_CASE(x - real(y)),
        FUNCTION_CASE(x / abs(y)),
        FUNCTION_CASE(real(x) / y),
        FUNCTION_CASE(polar(abs(x), 2 * imag(y))),
        {"abs2", u * abs2(v), [](Exact a, Exact b) { return a * std::norm(b); }},
        {"equal", where(equal(u, v), 7, u), [](Exact a, Exact b) { return a == b ? 7 : a; }}};
    // The error of a power is that of its logarithm, times an exponent of up to 3 by 3.3.
    check_cases<Real>(queue, cases, xs, ys, 32);
}

TEST_CASE("magnitudes, roots and quotients of complex numbers neither overflow nor underflow on the way") {
    using Complex = std::complex<float>;
    const Queue queue(each_device());
    const std::vector<Complex> xs{{3e30F, 4e30F}, {3e-30F, -4e-30F}, {-2e38F, 2e38F}, {1e30F, 1e-30F}};
    const std::vector<Complex> ys{{1e30F, -2e30F}, {2e-30F, 1e-30F}, {1e30F, 0}, {1e-5F, 1e25F}};
    const auto u = to_device(queue, xs);
    const auto v = to_device(queue, ys);
    const std::vector<FunctionCase<NumberKind::complex, Exact>> cases{
        FUNCTION_CASE(x / y), FUNCTION_CASE(sqrt(x)), FUNCTION_CASE(log(x)), FUNCTION_CASE(abs(x) * Exact(1))};
    check_cases<float>(queue, cases, xs, ys, 8);
}

TEST_CASE("a logarithm is right near 1, and it and a root where the magnitude overflows") {
    const Queue queue(each_device());
    const std::vector<std::complex<float>> xs{
        {1, 3e-4F}, {1.0001F, -2e-4F}, {0.9999F, 0}, {0.8F, 0.7F}, {3e38F, 3e38F}};
    const auto u = to_device(queue, xs);
    const auto& v = u;
    const std::vector<FunctionCase<NumberKind::complex, Exact>> cases{FUNCTION_CASE(log(x)), FUNCTION_CASE(sqrt(x))};
    check_cases<float>(queue, cases, xs, xs, 8);
}

TEST_CASE("a sum with a real number lands on NumPy's side of a branch cut") {
    using Complex = std::complex<float>;
    const Queue queue(each_device());
    const auto z = to_device(queue, std::vector<Complex>{{5, 0}});
    const auto roots =
        each_evaluated<Complex, NumberKind::complex>(queue, 1, {sqrt(1 - z), sqrt(1 + -z), sqrt(-z + 1)});
    CHECK(roots == std::vector(3, std::vector<Complex>{{0, 2}}));
}

TEST_CASE("calls on plain numbers are left to the standard library") {
    using std::abs, std::exp, std::polar, std::pow;
    using std::atan2, std::floor, std::max, std::min, std::round;
    STATIC_REQUIRE(std::is_same_v<decltype(abs(-2)), int>);
    STATIC_REQUIRE(std::is_same_v<decltype(floor(0.5F) + round(0.5F) + atan2(1.0F, 2.0F)), float>);
    STATIC_REQUIRE(min(1, 2) + max({1, 2}) % 3 == 3);
    STATIC_REQUIRE(std::is_same_v<decltype(pow(2.0, 2) * exp(1.0)), double>);
    STATIC_REQUIRE(std::is_same_v<decltype(conj(polar(1.0F, 2.0F)) * 2.0F), std::complex<float>>);
    STATIC_REQUIRE(std::is_same_v<decltype(polar(Array<float>(), Array<float>())), Expression<NumberKind::complex>>);
    STATIC_REQUIRE(std::is_same_v<decltype(Array<float>() == Array<const float>()), bool>);
}

}  // namespace lamina::test::expressions
