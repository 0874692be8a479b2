// Starts and ends MPI, and counts what is sent.
#include "tests/fft/mpi/world.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lamina::test {
namespace {

Traffic traffic;

struct Session {
    Session() {
        MPI_Init(nullptr, nullptr);
        MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks.size);
    }
    ~Session() {
        int has_ended = 0;
        MPI_Finalized(&has_ended);
        if (has_ended == 0) MPI_Finalize();
    }

    World ranks{MPI_COMM_WORLD, 0, 0};
};

}  // namespace

const World& world() {
    static const Session session;
    return session.ranks;
}

Traffic take_traffic() { return std::exchange(traffic, {}); }

fft::Options cheap_options(const Device& device, fft::Options options) {
    if (options.engine == fft::Engine::automatic) options.engine = fft::engines(device).front();
    return options;
}

bool is_unanimous(bool vote) {
    int ayes = vote ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &ayes, 1, MPI_INT, MPI_SUM, world().communicator);
    return ayes == 0 || ayes == world().size;
}

void check_still_works(const PlanWithArrays<double>& job, Index points) {
    fill(job.queue, job.signal, 1.0);
    job.forward();
    double total = 0;
    for (const auto mode : to_vector(job.queue, job.spectrum)) total += std::abs(mode);
    CHECK(std::abs(total - (world().rank == 0 ? static_cast<double>(points) : 0)) < 1e-9);

    fill(job.queue, job.signal, 0.0);
    job.inverse();
    const std::vector<double> values = to_vector(job.queue, job.signal);
    CHECK(std::all_of(values.begin(), values.end(), [](double value) { return std::abs(value - 1) < 1e-14; }));
}

}  // namespace lamina::test

extern "C" int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
                         MPI_Request* request) {
    int element_bytes = 0;
    MPI_Type_size(datatype, &element_bytes);
    const lamina::Index bytes = lamina::Index{count} * element_bytes;
    lamina::test::Traffic& total = lamina::test::traffic;
    total = {total.bytes + bytes, total.messages + 1, std::max(total.longest_message_bytes, bytes)};
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}
