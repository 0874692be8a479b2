// The ranks of a test run, and what they send. Every rank runs every test, so tests use CHECK, which does not leave.
#pragma once

#include <lamina/mpi.hpp>

#include "tests/support/subjects.hpp"

namespace lamina::test {

struct World {
    MPI_Comm communicator;
    int rank;
    int size;

    bool is_last() const { return rank == size - 1; }
};

// Starts MPI on first use, and ends it with the process unless a test has.
const World& world();

// The point-to-point messages of this rank, counted through MPI's profiling interface.
struct Traffic {
    Index bytes = 0;
    Index messages = 0;
    Index longest_message_bytes = 0;
};
// Since the last call.
Traffic take_traffic();

// Options with the engine that builds the fewest kernels on that device.
fft::Options cheap_options(const Device& device, fft::Options options = {});

// A plan with arrays of its boxes' shapes, which hold zeros.
template <class Signal>
struct PlanWithArrays {
    PlanWithArrays(const Pool& pool, const Shape& shape, const fft::Options& options = {},
                   const mpi::Distribution& distribution = {})
        : queue(pool.device()),
          plan(world().communicator, pool.device(), shape, cheap_options(pool.device(), options), distribution),
          signal(pool, plan.signal_box().shape),
          spectrum(pool, plan.spectrum_box().shape) {
        fill(queue, signal, Signal{});
        fill(queue, spectrum, fft::Spectrum<Signal>{});
    }

    void forward() const { plan.forward(queue, signal, spectrum); }
    void inverse() const { plan.inverse(queue, spectrum, signal); }

    Queue queue;
    mpi::Plan<Signal> plan;
    Array<Signal> signal;
    Array<fft::Spectrum<Signal>> spectrum;
};

// Collective. Whether every rank gives the same.
bool is_unanimous(bool vote);

// Collective. Checks that the plan turns ones into a single peak and back.
void check_still_works(const PlanWithArrays<double>& job, Index points);

}  // namespace lamina::test
