// Every loop that the host may choose: each instruction set, and with LAMINA_JIT on and off, each step and remainder.
#include <hwy/targets.h>

#include <cmath>

#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {
namespace {

template <class T>
using Computed = std::conditional_t<std::is_same_v<T, complex32>, std::complex<float>,
                                    std::conditional_t<std::is_same_v<T, float16>, float, T>>;

template <class T>
std::vector<T> converted(const auto& values) {
    return {values.begin(), values.end()};
}

// Runs `formula` on arrays and on their elements. Steps of 0 broadcast, and whole numbers make the results exact.
template <class Out, class First, class Second, class Formula>
void check_every_step(const Formula& formula) {
    const Queue queue(Device::open("host"));
    std::mt19937 random(1);
    const auto first = to_device(queue, converted<First>(whole_numbers<Computed<First>>(200, random)), {2, 100});
    const auto second = to_device(queue, converted<Second>(whole_numbers<Computed<Second>>(200, random)), {2, 100});
    const auto stepped = [](const auto& array, Index step, Index length) {
        return array(all, step == 0 ? Range{50, 51} : Range{50, 50 + step * length, step}).broadcast_to({2, length});
    };
    for (const Index length : {2, 8, 15, 16, 21}) {
        for (int steps = 0; steps < 4 * 4 * 2; ++steps) {
            const auto x = stepped(first, steps % 4 - 1, length);
            const auto y = stepped(second, steps / 4 % 4 - 1, length);
            const Index out_step = 1 + steps / 16;
            Guarded memory(queue, 100 * sizeof(Out));
            const auto out = memory.array<Out>({2, 50})(all, Range{1, 1 + out_step * length, out_step});
            assign(queue, out, formula(x, y));

            const auto xs = converted<Computed<First>>(to_vector(queue, x));
            const auto ys = converted<Computed<Second>>(to_vector(queue, y));
            std::vector<Computed<Out>> want;
            for (std::size_t index = 0; index < xs.size(); ++index) want.push_back(formula(xs[index], ys[index]));
            INFO(length << " elements by " << x.strides() << " and " << y.strides() << " into " << out.strides());
            REQUIRE(converted<Computed<Out>>(memory.take(out)) == want);
            memory.check_unchanged();
        }
    }
}

}  // namespace

TEMPLATE_TEST_CASE("plain arithmetic on the host is exact at every step and length", "", float, double) {
    using Real = TestType;
    using Complex = std::complex<Real>;
    using std::abs, std::sqrt;

    check_every_step<Real, Real, Real>([](auto x, auto y) { return (x - y) / Real(4) + sqrt(x * x) - abs(-y) * x; });
    check_every_step<Real, Real, Real>([](auto x, auto y) { return (x * y - Real(4)) * (x + y); });
    check_every_step<Complex, Complex, Complex>([](auto x, auto y) { return x * conj(y); });
    check_every_step<Complex, Complex, Real>([](auto x, auto y) { return x * y + Real(4); });
    check_every_step<Complex, Real, Real>([](auto x, auto y) { return x - y; });
    check_every_step<Real, Complex, Real>([](auto x, auto y) { return imag(x) * y; });
}

TEST_CASE("16-bit integers and half precision beside floats are exact at every step and length") {
    const auto product = [](auto x, auto y) { return x * y; };
    check_every_step<float, std::int16_t, float>(product);
    check_every_step<float, std::uint16_t, float16>(product);
    check_every_step<complex32, complex32, float16>(product);
    check_every_step<float16, complex32, std::int16_t>([](auto x, auto y) { return imag(x) * y; });
}

TEST_CASE("a formula with more operands and live values than there are registers is still right") {
    const Queue queue(Device::open("host"));
    const int count = GENERATE(8, 9, 20);
    std::mt19937 random(1);
    const auto values = whole_numbers<float>(count * 19, random);
    const auto rows = to_device(queue, values, {count, 19});
    Expression<NumberKind::real> alternating = 0.0;
    std::vector<float> want(19, 0);
    for (int row = 0; row < count; ++row) {
        alternating = rows[row] - alternating;
        for (int column = 0; column < 19; ++column) want[column] = values[row * 19 + column] - want[column];
    }
    assign(queue, rows[0], alternating);
    CHECK(to_vector(queue, rows[0]) == want);
}

TEMPLATE_TEST_CASE("every instruction set that the processor has gives the same functions and sums", "", float,
                   double) {
    using Real = TestType;
    const Queue queue(Device::open("host"));
    std::vector<Real> values{Real(1e-30), 80, Real(1e6), Real(1e25)};
    for (int index = 1; index < 300; ++index) values.push_back(static_cast<Real>(index) / 8);
    const auto x = to_device(queue, values);
    const Array<Real> total(queue.device(), {1});

    for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
        INFO(hwy::TargetName(targets & -targets));
        hwy::SetSupportedTargetsForTest(targets);
        const auto point = x + std::complex<Real>(0, -2);
        // On a new queue, since one that has run the formula would repeat it with the earlier loops.
        const auto results = each_evaluated<Real, NumberKind::real>(
            Queue(queue.device()), x.size(), {exp(-x), log(x), sin(x), cos(x), abs(point), arg(point)});
        sum(queue, total, x[Range{4}]);
        hwy::SetSupportedTargetsForTest(0);

        CHECK(to_vector(queue, total)[0] == Real(299 * 150) / 8);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const long double at = values[index];
            const std::array want{std::exp(-at), std::log(at),         std::sin(at),
                                  std::cos(at),  std::hypot(at, 2.0L), std::atan2(-2.0L, at)};
            for (std::size_t function = 0; function < want.size(); ++function) {
                INFO("function " << function << " at " << at);
                using Limits = std::numeric_limits<Real>;
                REQUIRE(std::abs(results[function][index] - want[function]) <=
                        4 * Limits::epsilon() * std::abs(want[function]) + Limits::min());
            }
        }
    }
}

}  // namespace lamina::test::expressions
