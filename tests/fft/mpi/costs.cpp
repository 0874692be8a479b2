// The bytes that a rank sends and the memory that it holds, against the manual's formulas.
#include <algorithm>

#include "tests/fft/mpi/world.hpp"

namespace lamina::test {
namespace {

using Complex = std::complex<double>;
using mpi::Decomposition;

// Arrays and scratch in one new pool and the wires in another, so that their peaks tell what a call took.
class Meter {
public:
    explicit Meter(const Device& device) : pool_(device), pinned_(device, {.kind = MemoryKind::pinned}) {}

    template <class Signal>
    PlanWithArrays<Signal> job(const Shape& shape, const mpi::Distribution& distribution,
                               bool overwrite = false) const {
        return {pool_, shape, {.overwrite_input = overwrite, .pool = pinned_}, distribution};
    }

    Index device_bytes() const { return static_cast<Index>(pool_.stats().peak_used_bytes - pool_.stats().used_bytes); }
    Index pinned_bytes() const { return static_cast<Index>(pinned_.stats().peak_used_bytes); }
    Index extra_bytes() const { return device_bytes() + pinned_bytes(); }
    std::size_t driver_allocations() const {
        return pool_.stats().driver_allocations + pinned_.stats().driver_allocations;
    }

private:
    Pool pool_;
    Pool pinned_;
};

TEST_CASE("in each exchange among p ranks a rank sends (p - 1) / p of its spectrum, in pieces") {
    const Index ranks = world().size;
    const Device host = Device::open("host");
    for (const Index columns : {1, 2, 3}) {
        if (ranks % columns != 0) continue;
        const Index rows = ranks / columns;
        const PlanWithArrays<double> job(host.pool(), {24, 36, 22}, {}, {.grid = {rows, columns}});
        const Index spectrum_bytes = 24 * 36 * 12 * 16 / ranks;
        const Index expected = spectrum_bytes * (rows - 1) / rows + spectrum_bytes * (columns - 1) / columns;

        take_traffic();
        job.forward();
        const Traffic forward = take_traffic();
        job.inverse();
        CHECK(forward.bytes == expected);
        CHECK(take_traffic().bytes == expected);
        CHECK(forward.messages >= 16 * (rows - 1 + columns - 1));
    }
}

TEST_CASE("a call holds its buffers, a work array if it needs one, and the scratch of one piece") {
    const Device device = each_device();
    SKIP_UNLESS(world().size > 1, "a second rank");
    const Shape shape{16 * world().size, 8 * world().size, 126};
    const Index spectrum_bytes = 16 * shape[1] * 64 * 16;
    const Index buffer_bytes = spectrum_bytes / 16;
    const bool is_host = device.info().backend == Backend::host;

    const auto check_model = [&](fft::Direction direction, bool overwrite, Index work_bytes) {
        const Meter meter(device);
        const auto job = meter.job<double>(shape, {}, overwrite);
        direction == fft::Direction::forward ? job.forward() : job.inverse();
        const Index engine_bytes = meter.device_bytes() - work_bytes - (is_host ? 6 : 3) * buffer_bytes;
        CHECK(meter.pinned_bytes() == (is_host ? 0 : 4 * buffer_bytes));
        CHECK(engine_bytes >= 0);
        CHECK(engine_bytes <= spectrum_bytes * 3 / 8);
    };
    check_model(fft::Direction::forward, false, 0);
    check_model(fft::Direction::inverse, false, spectrum_bytes);
    check_model(fft::Direction::inverse, true, 0);
}

TEST_CASE("extra memory is at most twice a rank's data, and repeated calls take none from the driver") {
    const Device device = each_device();
    const Index ranks = world().size;
    const auto check_bound = [&](const Shape& shape, Decomposition decomposition) {
        INFO(shape);
        const Meter meter(device);
        const auto job = meter.job<double>(shape, {decomposition});
        job.forward();
        job.inverse();
        CHECK(meter.extra_bytes() <= 2 * std::max(job.signal.size() * 8, job.spectrum.size() * 16));

        const std::size_t allocations = meter.driver_allocations();
        job.forward();
        job.inverse();
        CHECK(meter.driver_allocations() == allocations);
    };
    check_bound({32, 32, 32}, Decomposition::automatic);
    check_bound({41, 43, 47}, Decomposition::slabs);
    check_bound({41, 43, 47}, Decomposition::pencils);
    check_bound({ranks, 128, 256}, Decomposition::slabs);
    check_bound({2, 160, 256}, Decomposition::automatic);
    check_bound({300, 310}, Decomposition::automatic);
}

TEST_CASE("the bound on memory holds in place, and scratch comes from the pool given") {
    const Device device = each_device();
    const Pool scratch(device);
    const Shape shape{48, 48, 24};
    const PlanWithArrays<Complex> job(device.pool(), shape, {.pool = scratch});
    const auto same_bytes = job.signal.reshape(job.spectrum.shape());
    job.plan.forward(job.queue, job.signal, same_bytes);
    job.plan.inverse(job.queue, same_bytes, job.signal);

    const std::size_t own_bytes = job.signal.buffer().size();
    CHECK(scratch.stats().peak_used_bytes <= 2 * own_bytes);
    if (world().size > 1) CHECK(scratch.stats().peak_used_bytes >= own_bytes);
    CHECK(scratch.stats().used_bytes == 0);
}

}  // namespace
}  // namespace lamina::test
