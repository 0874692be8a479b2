// One plan, and the cache of plans, used from many threads and queues at once.
#include <future>

#include "tests/support/fft/rig.hpp"

namespace lamina::test {
namespace {

constexpr Index thread_count = 4;

// Each thread transforms a window of one allocation on a queue of its own, again and again, and every result is
// checked. Every other call overlaps its input, and so also takes scratch.
template <class Transform>
void check_in_threads(const EngineSubject& subject, const Transform& transform) {
    const auto values = random_values<c64>(thread_count * 256);
    const auto want = reference_forward(values, {thread_count, 256}, {.axes = {1}});
    const Array<c64> windows(subject.device, {thread_count, 601});

    const auto worst_error_of = [&](Index thread) {
        const Queue queue(subject.device);
        const std::vector<c64> wanted(&want[thread * 256], &want[thread * 256] + 256);
        const auto input = windows(thread, Range{0, 256});
        double worst = 0;
        for (Index round = 0; round < 20; ++round) {
            const Index start = round % 2 == 0 ? 100 : 300 + round;
            const auto output = windows(thread, Range{start, start + 256});
            upload(queue, std::span(&values[thread * 256], 256), input);
            transform(queue, input, output);
            worst = std::max(worst, relative_error(to_vector(queue, output), wanted));
        }
        return worst;
    };
    std::vector<std::future<double>> errors;
    errors.reserve(thread_count);
    for (Index thread = 0; thread < thread_count; ++thread) {
        errors.push_back(std::async(std::launch::async, worst_error_of, thread));
    }
    for (auto& error : errors) CHECK(error.get() <= error_bound<c64>(256));
}

}  // namespace

TEST_CASE("one plan serves many threads and queues at once, at different offsets", "[threads]") {
    const auto subject = each_engine();
    fft::clear_plan_cache();
    const auto plan = subject.plan<c64>({256});
    check_in_threads(subject,
                     [&](const Queue& queue, const auto& in, const auto& out) { plan.forward(queue, in, out); });
}

TEST_CASE("one-shot calls are right while other threads clear their cache", "[threads]") {
    const auto subject = each_engine();
    std::atomic<int> calls = 0;
    check_in_threads(subject, [&](const Queue& queue, const auto& in, const auto& out) {
        fft::fftn(queue, in, out, subject.options());
        if (++calls % 16 == 0) fft::clear_plan_cache();
    });
}

}  // namespace lamina::test
