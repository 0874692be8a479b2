// Harmless data raises no floating-point exception, but for inexact results and those too small to hold.
#include <alloca.h>

#include <cfenv>
#include <cstring>

#include "tests/process/child.hpp"
#include "tests/process/jobs.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

constexpr int serious = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

bool raises(const std::function<void()>& work) {
    std::feclearexcept(FE_ALL_EXCEPT);
    work();
    return std::fetestexcept(serious) != 0;
}

// A signalling NaN in both precisions, so that any arithmetic on memory that was never written shows.
constexpr std::uint32_t poison = 0x7FA0'0000;
constexpr std::uint64_t poisons = std::uint64_t{0x7FF4'0000} << 32 | poison;

void poison_stack_and_pool(const Queue& queue) {
    constexpr Index words = 8192;
    std::fill_n(static_cast<volatile std::uint64_t*>(alloca(words * sizeof poisons)), words, poisons);
    for (const Index length : {words, 32 * words}) filled(queue, {length}, poisons);
}

template <class T>
void check_formulas(const Queue& queue, Index length) {
    const auto twos = filled<T>(queue, {length}, 2);
    const auto zero = zeros<T>(queue, {length});
    const Array<T> out(queue.device(), {length});
    const auto check = [&](const char* name, const auto& formula) {
        INFO(name << " of " << length);
        CHECK_FALSE(raises([&] { assign(queue, out, formula); }));
    };
    check("a quotient", twos / twos);
    check("a root", sqrt(twos - 1));
    check("a logarithm", log(twos) + log(twos - 1) + log10(twos * 5));
    check("a power", pow(twos, twos + 1) + pow(zero, 2) + pow(zero, twos + 1));
    check("waves", sin(zero) + cos(twos) + exp(zero));
    check("an angle", arg(zero) + abs(zero) + sqrt(zero));
    check("positions", twos / (arange(length) - length));
    check("a choice", where(abs(zero) > 0, twos / zero, twos));
}

TEST_CASE("formulas on harmless data raise no floating-point exception", "[host]") {
    const Queue queue(Device::open("host"));
    for (const Index length : {1, 3, 19, 300}) {
        check_formulas<float>(queue, length);
        check_formulas<double>(queue, length);
        check_formulas<std::complex<float>>(queue, length);
        check_formulas<std::complex<double>>(queue, length);
    }

    // Only unlike elements of the two differ by 0.
    const auto halves = to_device(queue, std::array<float16, 3>{1.0F, 2.0F, 3.0F});
    const auto floats = to_device(queue, std::array{3.0F, 4.0F, 5.0F});
    const auto integers = to_device(queue, std::array<std::int16_t, 3>{1, 2, 3});
    CHECK_FALSE(raises([&] { sum(queue, 1 / (floats - halves)); }));
    CHECK_FALSE(raises([&] { assign(queue, floats, floats / halves / integers); }));
    CHECK_FALSE(raises([&] { sum(queue, floor_divide(integers, integers) + floats % 2); }));

    const auto missing = filled<float>(queue, {3}, std::numeric_limits<float>::quiet_NaN());
    CHECK_FALSE(raises([&] { max(queue, missing); }));
    CHECK_FALSE(raises([&] { argmin(queue, missing); }));
    CHECK_FALSE(raises([&] { assign(queue, missing, minimum(missing, floats) + 1); }));
}

TEST_CASE("plain arithmetic on harmful data raises its exception", "[host]") {
    const Queue queue(Device::open("host"));
    const auto zero = zeros<float>(queue, {3});
    CHECK(raises([&] { assign(queue, zero, 1 / zero); }));
}

TEST_CASE("transforms raise no floating-point exception, whatever their scratch held", "[host]") {
    const Queue queue(Device::open("host"));
    set_cpu_threads(1);  // a flag shows only on the thread that raised it
    std::vector<Shape> shapes{{1009},    {2003},    {4096},   {6000},   {2 * 10007},
                              {5, 7, 9}, {9, 4, 4}, {3, 101}, {101, 3}, {257, 5}};
    for (Index length = 1; length <= 70; ++length) shapes.insert(shapes.end(), {{length}, {length, 3}, {5, length}});
    for (const Shape& shape : shapes) {
        INFO(shape);
        const auto check = [&](bool (*job)(const Queue&, const Shape&, fft::Engine)) {
            poison_stack_and_pool(queue);
            CHECK_FALSE(raises([&] { CHECK(job(queue, shape, fft::Engine::cpu)); }));
        };
        check(has_one_peak<float>);
        check(has_one_peak<double>);
        check(has_one_peak<std::complex<float>>);
        check(has_one_peak<std::complex<double>>);
    }
    set_cpu_threads(0);
}

TEST_CASE("every part of the library runs with traps on, from its first call", "[host][device]") {
    clear_caches(CachePlace::memory);
    feenableexcept(serious);
    const Queue queue(test::devices().front());
    const auto twos = filled<float>(queue, {3}, 2);
    assign(queue, twos, twos / twos);  // NOLINT(misc-redundant-expression)
    CHECK(to_vector(queue, twos) == std::vector<float>(3, 1));
    for (const Job& job : std::span(every_job).first(queue.device().info().is_cpu ? every_job.size() : 1))
        CHECK(job.run(queue));
    fedisableexcept(serious);
}

}  // namespace
}  // namespace lamina::test
