// Plans before MPI has started and after it has ended. This needs a run of its own.
#include <optional>

#include "tests/fft/mpi/world.hpp"

namespace lamina::test {
namespace {

TEST_CASE("outside MPI's lifetime a plan refuses to work, and can still be destroyed", "[.lifetime]") {
    const Device host = Device::open("host");
    CHECK_REFUSES(mpi::Plan<double>(MPI_COMM_WORLD, host, {8, 8}), InvalidArgument, "MPI_Init");
    CHECK_REFUSES(mpi::Plan<double>().signal_box(), InvalidArgument, "empty");

    static const PlanWithArrays<double> destroyed_at_exit(host.pool(), {8, 8});
    std::optional<PlanWithArrays<double>> job(std::in_place, host.pool(), Shape{8, 8});
    check_still_works(*job, 64);
    MPI_Finalize();

    CHECK(job->plan.signal_box().shape == job->signal.shape());
    CHECK_REFUSES(job->forward(), InvalidArgument, "MPI_Finalize");
    job.reset();
}

}  // namespace
}  // namespace lamina::test
