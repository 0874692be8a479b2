// Counts heap allocations, which needs a program of its own.
#include <cstdlib>
#include <new>

#include "tests/support/subjects.hpp"

namespace {
thread_local std::size_t heap_allocations = 0;
}

// Wrapped by the linker, not replaced, so that a sanitizer still sees every allocation.
extern "C" void* __real__Znwm(std::size_t bytes);
extern "C" void* __wrap__Znwm(std::size_t bytes) {
    ++heap_allocations;
    return __real__Znwm(bytes);
}

TEST_CASE("making a view takes no heap allocation and no driver call") {
    using namespace lamina;
    const Pool pool(test::each_device());
    const std::size_t at_start = heap_allocations;
    const Array<float> a(pool, {4, 6, 8});
    const std::size_t before = heap_allocations;
    struct Pair {
        float first, second;
    };
    const Index total = a[1].size() + a(all, Range{1, -1}, 2).size() + a.slice(1, {.step = -1}).transpose().size() +
                        a.reshape({-1, 4}).as<Pair>().field(&Pair::second).size() +
                        a[0].broadcast_to({2, 6, 8}).size() + a.windows(2, 4, 2).size() +
                        Array<float>(a.buffer().view(8), {3}, {8}).size();
    const std::size_t after = heap_allocations;
    CHECK(total == 48 + 16 + 192 + 96 + 96 + 288 + 3);
    CHECK(before > at_start);
    CHECK(after == before);
    CHECK(pool.stats().driver_allocations == 1);
}

TEST_CASE("a repeated transform on the host takes nothing from the heap or from a pool") {
    using namespace lamina;
    const Device device = test::each_device();
    SKIP_UNLESS(device.info().backend == Backend::host, "a queue that runs work at once");
    const Queue queue(device);
    for (const Shape& shape : {Shape{16}, Shape{384}, Shape{1009}, Shape{4096}, Shape{32, 32}, Shape{8, 8, 8}}) {
        INFO(shape);
        const fft::Plan<std::complex<double>> complex(device, shape);
        const fft::Plan<float> real(device, shape);
        const auto u = zeros<std::complex<double>>(queue, shape);
        const auto spectrum = zeros<std::complex<float>>(queue, real.spectrum_shape());
        const auto allocations_of_a_step = [&] {
            const auto signal = zeros<float>(queue, shape);
            const std::size_t before = heap_allocations;
            complex.forward(queue, u, u);
            complex.inverse(queue, u, u);
            real.forward(queue, signal, spectrum);
            real.inverse(queue, spectrum, signal);
            return heap_allocations - before;
        };
        CHECK(allocations_of_a_step() > 0);
        CHECK(allocations_of_a_step() == 0);
    }
}

TEST_CASE("a repeated formula on the host takes nothing from the heap but its own nodes") {
    using namespace lamina;
    const Device device = test::each_device();
    SKIP_UNLESS(device.info().backend == Backend::host, "a queue that runs work at once");
    const Queue queue(device);
    const auto rows = zeros<float>(queue, {4, 256});
    const auto allocations_of_a_step = [&](Index row) {
        const auto plain = rows[row] * rows[3] + 0.5 * static_cast<double>(row);
        const auto other = exp(-rows[row]) * arange(256);
        const std::size_t before = heap_allocations;
        assign(queue, rows[row], plain);
        assign(queue, rows[row], other);
        return heap_allocations - before;
    };
    CHECK(allocations_of_a_step(0) > 0);
    CHECK(allocations_of_a_step(1) == 0);
    CHECK(allocations_of_a_step(2) == 0);
}
