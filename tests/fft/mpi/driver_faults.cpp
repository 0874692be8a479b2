// A driver that fails in the midst of an exchange.
#include <typeinfo>

#include "tests/fft/mpi/world.hpp"
#include "tests/support/cuda_sim/control.hpp"

namespace lamina::test {
namespace {

TEST_CASE("whichever call of one rank's driver fails, all ranks throw or none does", "[.driver-faults]") {
    const PlanWithArrays<double> job(each_device().pool(), {4, 4});
    check_still_works(job, 16);
    int errors = 0;
    for (std::size_t calls_to_pass = 0;; ++calls_to_pass) {
        if (world().is_last()) cuda_sim::fail_after(calls_to_pass);
        bool threw = false;
        try {
            job.forward();
            job.inverse();
        } catch (const Error& error) {
            check_mentions(error.what(), {"on rank 1"});
            threw = true;
            ++errors;
        }
        const std::string failed_call = cuda_sim::stop_failing();
        INFO(failed_call);
        CHECK(is_unanimous(threw));
        check_still_works(job, 16);
        if (is_unanimous(failed_call.empty())) break;
    }
    CHECK(errors > 20);
}

TEST_CASE("a refusal in the midst of a call does not claim that no array has changed", "[.no-nvrtc]") {
    const Device device = world().is_last() ? each_device() : Device::open("host");
    const Queue queue(device);
    const mpi::Plan<std::complex<float>> plan(world().communicator, device, {128, 128});
    CHECK(plan.device() == device);
    const auto signal = zeros<std::complex<float>>(queue, plan.signal_box().shape);
    try {
        plan.forward(queue, signal, {device, plan.spectrum_box().shape});
        FAIL("packing needs a kernel");
    } catch (const Error& error) {
        check_mentions(error.what(), {"on rank 1", "LAMINA_NVRTC"});
        CHECK(typeid(error) == typeid(Error));
    }
}

}  // namespace
}  // namespace lamina::test
