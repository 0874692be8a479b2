// Transforms a slice there and back, and moves the result through pinned and managed memory.
#include "tests/backends/cuda/job.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamina::test {

bool run_typical_job(const Device& device, const std::function<void()>& after_step) {
    const Shape shape{10, 12};
    std::vector<float> values(120);
    std::iota(values.begin(), values.end(), 1.0F);
    const auto is_close = [](float got, float want) { return std::abs(got - want) < 1e-3F; };

    const Pool pool(device);
    const Queue first(device);
    const Queue second(device);
    const Array<float> fields(pool, {2, 10, 12});
    const Array<std::complex<float>> spectrum(pool, {10, 7});
    const Array<float> pinned(Pool(device, {.kind = MemoryKind::pinned}), {12, 10});
    const Array<float> managed(Pool(device, {.kind = MemoryKind::managed}), {12, 10});
    after_step();
    upload<float>(first, values, fields[1]);
    after_step();

    bool is_right = true;
    for (const fft::Engine engine : fft::engines(device)) {
        const fft::Plan<float> plan(device, shape, {.engine = engine, .pool = pool});
        fill(first, fields[0], 0);
        plan.forward(first, fields[1], spectrum);
        after_step();
        second.wait(first.record());
        plan.inverse(second, spectrum, fields[0]);
        after_step();
        copy(second, fields[0].transpose(), pinned);
        copy(second, pinned, managed);
        second.call([] {});
        after_step();
        is_right = std::ranges::equal(to_vector(second, managed.transpose()), values, is_close) && is_right;
        after_step();
    }
    pool.trim();
    return is_right;
}

}  // namespace lamina::test
