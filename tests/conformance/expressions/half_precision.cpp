// float16, bfloat16 and complex32: every value and every rounding boundary, on the host and on each device.
#include <bit>
#include <cmath>

#include "tests/conformance/expressions/helpers.hpp"

namespace lamina::test::expressions {
namespace {

template <class Half>
constexpr int fraction_bits = std::is_same_v<Half, float16> ? 10 : 7;
template <class Half>
constexpr int infinity_bits = 0x7FFF >> fraction_bits<Half> << fraction_bits<Half>;

// By the definition of the format. The bits of infinity give the next power of two.
template <class Half>
long double size_of_bits(int bits) {
    constexpr int one = 1 << fraction_bits<Half>;
    constexpr int bias = infinity_bits<Half> / one / 2;
    return std::ldexp(static_cast<long double>(bits < one ? bits : one + bits % one),
                      std::max(bits / one, 1) - bias - fraction_bits<Half>);
}

template <class Source>
struct Roundings {
    std::vector<Source> values;
    std::vector<std::uint16_t> bits;
};

// Every `step`th value of the format, the tie above it, and the neighbours of that tie, as far as Source has them.
template <class Half, class Source>
Roundings<Source> roundings(int step) {
    using Limits = std::numeric_limits<Source>;
    Roundings<Source> cases;
    const auto add = [&](Source value, int bits) {
        cases.values.push_back(value);
        cases.bits.push_back(static_cast<std::uint16_t>(bits));
        if (!Limits::is_signed || (Limits::is_integer && value == 0)) return;
        cases.values.push_back(-value);
        cases.bits.push_back(static_cast<std::uint16_t>(bits | 0x8000));
    };
    for (int bits = 0; bits < infinity_bits<Half>; bits += step) {
        const long double exact = size_of_bits<Half>(bits);
        const long double middle = (exact + size_of_bits<Half>(bits + 1)) / 2;
        if (middle >= Limits::max() || (Limits::is_integer && middle != std::floor(middle))) continue;
        const auto tie = static_cast<Source>(middle);
        add(static_cast<Source>(exact), bits);
        add(tie, bits + bits % 2);
        if constexpr (Limits::is_integer) {
            add(tie - 1, bits);
            add(tie + 1, bits + 1);
        } else {
            add(std::nextafter(tie, Source{0}), bits);
            add(std::nextafter(tie, Limits::max()), bits + 1);
        }
    }
    if constexpr (!Limits::is_integer) {
        add(Limits::denorm_min(), 0);
        add(Limits::max(), infinity_bits<Half>);
        add(Limits::infinity(), infinity_bits<Half>);
        cases.values.insert(cases.values.end(), {Limits::quiet_NaN(), -Limits::quiet_NaN()});
        cases.bits.insert(cases.bits.end(), 2, 0x7FFF);
    }
    return cases;
}

template <class Half, class Source>
void check_roundings(const Queue& queue, int step = 1) {
    const auto [values, bits] = roundings<Half, Source>(step);
    INFO("from " << sizeof(Source) << " bytes, whole: " << std::is_integral_v<Source>);
    const std::vector<Half> on_host(values.begin(), values.end());
    CHECK(std::ranges::equal(on_host, bits, {}, [](Half half) { return std::bit_cast<std::uint16_t>(half); }));
    const Array<Half> out(queue.device(), {values.size()});
    assign(queue, out, to_device(queue, values));
    CHECK((to_vector(queue, out.template as<std::uint16_t>()) == bits));
}

}  // namespace

TEMPLATE_TEST_CASE("every value of half precision widens exactly", "", float16, bfloat16) {
    const Queue queue(each_device());
    const auto patterns = counting<std::uint16_t>(65536);
    const Array<float> wide(queue.device(), {patterns.size()});
    assign(queue, wide, to_device(queue, patterns).as<TestType>());
    const auto got = to_vector(queue, wide);
    int wrong = 0;
    for (const std::uint16_t bits : patterns) {
        const int size = bits & 0x7FFF;
        const float value = std::bit_cast<TestType>(bits);
        const long double want = size == infinity_bits<TestType> ? HUGE_VALL : size_of_bits<TestType>(size);
        const bool is_right = size > infinity_bits<TestType>
                                  ? std::isnan(value)
                                  : std::abs(value) == want && std::signbit(value) == (bits != size);
        wrong += !is_right || std::bit_cast<std::uint32_t>(value) != std::bit_cast<std::uint32_t>(got[bits]);
    }
    CHECK(wrong == 0);
}

TEMPLATE_TEST_CASE("every source type rounds once to half precision, at every boundary", "", float16, bfloat16) {
    const Queue queue(each_device());
    check_roundings<TestType, float>(queue);
    check_roundings<TestType, std::int32_t>(queue);
    check_roundings<TestType, std::int64_t>(queue);
    check_roundings<TestType, std::uint64_t>(queue);
    if (queue.device().info().has_double) check_roundings<TestType, double>(queue);
}

TEST_CASE("a cast and a scalar round to half precision once") {
    const Queue queue(each_device());
    const auto x = to_device(queue, std::vector{1.0F + 0x1p-11F, 1.0F + 0x3p-8F, 7e4F});
    const double past_a_tie = 1 + 0x1p-11 + 0x1p-40;
    CHECK(each_evaluated<float, NumberKind::real>(queue, 3, {cast<float16>(x), cast<bfloat16>(x) * float16(2)}) ==
          std::vector<std::vector<float>>{{1, 1 + 0x3p-8F, HUGE_VALF}, {2, 2 + 0x1p-5F, 140288}});
    const Array<float16> one(queue.device(), {1});
    assign(queue, one, past_a_tie);
    CHECK(to_vector(queue, one)[0] == 1 + 0x1p-10F);
}

TEST_CASE("complex32 is read and written in any view, and summed in single precision", "[oclgrind][gpu-like]") {
    using Complex = std::complex<float>;
    STATIC_REQUIRE(sizeof(complex32) == 4);
    const Queue queue(each_device());
    std::mt19937 random(1);
    const auto numbers = whole_numbers<Complex>(75, random);
    const auto in = to_device(queue, std::vector<complex32>(numbers.begin(), numbers.end()));
    for (const Index step : {1, -3}) {
        Guarded memory(queue, 1024);
        const auto out = memory.array<complex32>({75}, {4 * step}, step < 0 ? 902 : 2);
        assign(queue, out, in * Complex(0, 0.5));
        assign(queue, out, conj(out));
        const auto got = memory.take(out);
        CHECK(
            std::ranges::equal(got, numbers, [](Complex z, Complex w) { return z == std::conj(w * Complex(0, 0.5)); }));
        memory.check_unchanged();
    }
    // A running total in half precision would stop at 2048.
    const Array<float16> total(queue.device(), {1});
    sum(queue, total, to_device(queue, std::vector<float16>(3000, 1)));
    CHECK(to_vector(queue, total)[0] == 3000);
}

}  // namespace lamina::test::expressions
