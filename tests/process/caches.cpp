// The caches stay within their limits, tell the truth about them, and can be emptied.
#include <malloc.h>

#include <algorithm>
#include <fstream>

#include "tests/core/programs/scratch_folder.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

// Always 0 under a sanitizer, which has a heap of its own.
std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

CacheStats stats_of(std::string_view name) {
    const std::vector<CacheStats> all = cache_stats();
    return all.at(std::ranges::find(all, name, &CacheStats::name) - all.begin());
}

// Gives what the caches in memory say that they hold.
std::size_t check_limits() {
    std::size_t bytes = 0;
    for (const CacheStats& cache : cache_stats()) {
        INFO(cache.name);
        CHECK(cache.bytes <= cache.limit_bytes);
        if (cache.place == CachePlace::memory) bytes += cache.bytes;
    }
    return bytes;
}

void transform_zeros(const Queue& queue, Index length) {
    const auto values = zeros<std::complex<double>>(queue, {length});
    fft::fftn(queue, values, values);
}

// Each number gives another formula.
void assign_formula(const Queue& queue, const Array<float>& values, int number) {
    Expression<NumberKind::real> formula = values + values;
    for (int step = 0; step < 9; ++step, number /= 4) {
        const std::array<Expression<NumberKind::real>, 4> next{formula + values, formula * values, formula - values,
                                                               abs(formula)};
        formula = next[number % 4];
    }
    assign(queue, values, formula);
}

TEST_CASE("the caches in memory have limits of at most 256 MiB together", "[host]") {
    std::size_t limits = 0;
    for (const CacheStats& cache : cache_stats()) limits += cache.place == CachePlace::memory ? cache.limit_bytes : 0;
    CHECK(limits > 0);
    CHECK(limits <= 256 * mebibyte);
    CHECK_REFUSES(clear_caches(static_cast<CachePlace>(7)), InvalidArgument, "clear_caches", "7");
}

TEST_CASE("ever-new lengths leave no more on the heap than the caches report, and clearing frees that", "[host]") {
    const Queue queue(Device::open("host"));
    const auto held = [&] {
        queue.device().pool().trim();
        return heap_bytes();
    };
    clear_caches(CachePlace::memory);
    const std::size_t at_start = held();
    for (Index length = 1'000'003; length < 1'000'003 + 5 * randomness().rounds; ++length) {
        transform_zeros(queue, length);
        INFO(length);
        CHECK(held() <= at_start + std::min(check_limits(), 176 * mebibyte) + mebibyte);
    }
    CHECK(stats_of("plans").entries > 0);
    CHECK(stats_of("plans").entries < 5);
    clear_caches(CachePlace::memory);
    CHECK(check_limits() == 0);
    CHECK(held() <= at_start + mebibyte);
}

TEST_CASE("a plan of any kind weighs what it takes from the heap", "[host]") {
    const Queue queue(Device::open("host"));
    const Shape shape =
        GENERATE(Shape{1 << 20}, Shape{65537}, Shape{99991}, Shape{24576}, Shape{20011, 16}, Shape{3, 30030});
    INFO(shape);
    const auto signal = zeros<double>(queue, shape);
    const auto spectrum = fft::rfftn(queue, signal);
    const auto run = [&] {
        fft::rfftn(queue, signal, spectrum);
        fft::rfftn(queue, signal * 2, spectrum);
        fft::dctn(queue, signal, signal, 2);
    };
    run();
    clear_caches(CachePlace::memory);
    const std::size_t before = heap_bytes();
    run();
    CHECK(heap_bytes() <= before + stats_of("plans").bytes + mebibyte / 8);
    if (before > 0) CHECK(stats_of("plans").bytes <= heap_bytes() - before + mebibyte / 8);
}

TEST_CASE("ever-new formulas level off, and clearing frees them", "[host]") {
    const Queue queue(Device::open("host"));
    const auto values = zeros<float>(queue, {64});
    clear_caches(CachePlace::memory);
    const std::size_t at_start = heap_bytes();
    for (int number = 0; number < 4000 * randomness().rounds; ++number) {
        assign_formula(queue, values, number);
        if (number % 500 == 499) CHECK(heap_bytes() <= at_start + check_limits() + mebibyte);
    }
    CHECK(stats_of("formulas").entries > 0);
    clear_caches(CachePlace::memory);
    CHECK(check_limits() == 0);
    CHECK(heap_bytes() <= at_start + mebibyte);
}

TEST_CASE("the formulas of many queues share one limit, and go with their queues", "[host]") {
    const Device host = Device::open("host");
    clear_caches(CachePlace::memory);
    std::vector<Queue> queues;
    const auto values = zeros<float>(Queue(host), {64});
    for (int queue = 0; queue < 40; ++queue) {
        queues.emplace_back(host);
        for (int number = 0; number < 64; ++number) assign_formula(queues.back(), values, number);
        check_limits();
    }
    CHECK(stats_of("formulas").bytes > 0);
    queues.clear();
    CHECK(stats_of("formulas").bytes == 0);
}

TEST_CASE("programs are reported and cleared in memory and on disk, where other files are left alone", "[device]") {
    const Queue queue(Device::open());
    const ScratchFolder folder;
    const ScopedVariable place("LAMINA_CACHE_DIR", folder.path());
    const ScopedVariable capacity("LAMINA_CACHE_MIB", "3");
    std::ofstream(folder.path() / "notes.txt") << "not lamina's";
    const auto values = zeros<float>(queue, {64});

    clear_caches();
    const fft::Plan<std::complex<float>> plan(queue.device(), {8}, {.engine = fft::Engine::vkfft});
    const auto signal = values.as<std::complex<float>>()(Range{0, 8});
    plan.forward(queue, signal, signal);
    queue.finish();
    CHECK(stats_of("programs").entries > 0);
    CHECK(stats_of("disk").entries > 0);
    CHECK(stats_of("disk").bytes > 0);
    CHECK(stats_of("disk").limit_bytes == 3 * mebibyte);

    plan.forward(queue, signal, signal);
    clear_caches(CachePlace::memory);
    CHECK(check_limits() == 0);
    CHECK(stats_of("disk").entries > 0);
    clear_caches();
    CHECK(stats_of("disk").entries == 0);
    CHECK(std::filesystem::exists(folder.path() / "notes.txt"));

    fill(queue, signal, 1);
    plan.forward(queue, signal, signal);
    CHECK(to_vector(queue, signal)[0] == 8.0F);
}

}  // namespace
}  // namespace lamina::test
