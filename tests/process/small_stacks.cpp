// Everything runs on a thread with 96 KiB of stack.
#include <pthread.h>

#include <future>

#include "tests/process/jobs.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

bool on_a_small_stack(const std::function<bool()>& work) {
#if defined(__SANITIZE_ADDRESS__)
    constexpr std::size_t stack_bytes = 512 << 10;  // its frames are several times as large
#else
    const std::size_t stack_bytes = std::max<std::size_t>(96 << 10, PTHREAD_STACK_MIN);
#endif
    std::packaged_task<bool()> task(work);
    const auto run = [](void* given) -> void* {
        (*static_cast<std::packaged_task<bool()>*>(given))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, stack_bytes) == 0);
    REQUIRE(pthread_attr_setguardsize(&attributes, 4 << 20) == 0);  // so that no large frame steps over it
    pthread_t thread{};
    REQUIRE(pthread_create(&thread, &attributes, run, &task) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    return task.get_future().get();
}

// Each level adds 1.
template <NumberKind kind>
Expression<kind> counted_up(Expression<kind> formula, int levels) {
    for (int level = 0; level < levels; ++level)
        formula = level % 2 == 0 ? Expression<kind>(formula + 1) : Expression<kind>(1 + formula);
    return formula;
}

TEST_CASE("every part of the library runs on a small stack", "[host]") {
    const Queue queue(Device::open("host"));
    for (const Job& job : every_job) CHECK(on_a_small_stack([&] { return job.run(queue); }));
    const Shape shape = GENERATE(Shape{64}, Shape{2003}, Shape{2 * 10007}, Shape{1 << 18}, Shape{101, 103, 7},
                                 Shape{2, 3, 2, 3, 2, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2});
    CHECK(on_a_small_stack([&] { return has_one_peak<double>(queue, shape); }));
    CHECK(on_a_small_stack([&] { return has_one_peak<std::complex<float>>(queue, shape); }));
}

TEST_CASE("a device's kernels are generated and compiled from a small stack", "[device]") {
    clear_caches(CachePlace::memory);
    CHECK(on_a_small_stack([] {
        const Queue queue(Device::open());
        return has_one_peak<std::complex<float>>(queue, {16}, fft::Engine::vkfft) && fused_job.run(queue);
    }));
}

TEST_CASE("the deepest formulas are built, run and destroyed on a small stack", "[host]") {
    const Queue queue(Device::open("host"));
    const auto ones = filled<float>(queue, {8}, 1);
    const Array<float> out(queue.device(), {8});

    CHECK(on_a_small_stack([&] {
        assign(queue, out, counted_up<NumberKind::real>(ones + 0, 498));
        return sum(queue, out) == 8 * 499 && max(queue, counted_up<NumberKind::real>(ones + 0, 498)) == 499;
    }));
    CHECK_REFUSES(on_a_small_stack([&] { return counted_up<NumberKind::real>(ones + 0, 499).shape().empty(); }),
                  Unsupported, "500 deep");

    // Every level is shared, or a cast, or an index, or has a real form beside it.
    CHECK(on_a_small_stack([&] {
        Expression<NumberKind::real> shared = ones + 0;
        for (int level = 2; level < 498; ++level) shared = maximum(shared, shared);
        Expression<NumberKind::integer> index = arange(8);
        const auto order = to_device(queue, std::array{1, 2, 3, 4, 5, 6, 7, 0});
        for (int level = 0; level < 240; ++level) index = cast<int>(take(order, index));
        assign(queue, out, shared * index + counted_up<NumberKind::integer>(abs2(order), 490));
        return to_vector(queue, out)[2] == 2 + 9 + 490;
    }));

    CHECK(on_a_small_stack([&] {
        const auto map = [](auto bin) { return counted_up<NumberKind::real>(abs(bin), 498); };
        fft::rfftn(queue, counted_up<NumberKind::real>(ones + 0, 498), out(Range{0, 5}), map);
        return to_vector(queue, out)[0] == 8 * 499 + 498;
    }));
}

}  // namespace
}  // namespace lamina::test
