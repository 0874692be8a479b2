// Scatters an input, and gathers and judges the output.
#include "tests/fft/mpi/trial.hpp"

#include <algorithm>

#include "tests/support/fft/oracle.hpp"
#include "tests/support/fft/random_views.hpp"

namespace lamina::test {
namespace {

// Of each element of the box, in the whole array in C order.
std::vector<Index> positions_of(const mpi::Box& box, const Shape& whole) {
    Strides strides = whole;
    Index origin = 0;
    for (Index axis = std::ssize(whole) - 1, step = 1; axis >= 0; step *= whole[axis--]) {
        strides[axis] = step;
        origin += step * box.start[axis];
    }
    return element_offsets(box.shape, strides, origin);
}

// On rank 0. Checks there that each element comes from exactly one rank.
template <class T>
std::vector<T> gather(const std::vector<T>& own, const std::vector<Index>& positions, std::size_t count) {
    std::vector<T> whole(count);
    std::vector<int> holders(count);
    for (std::size_t at = 0; at < own.size(); ++at) {
        whole.at(positions[at]) = own[at];
        ++holders[positions[at]];
    }
    MPI_Allreduce(MPI_IN_PLACE, whole.data(), static_cast<int>(count * sizeof(T)), MPI_BYTE, MPI_BOR,
                  world().communicator);
    MPI_Allreduce(MPI_IN_PLACE, holders.data(), static_cast<int>(count), MPI_INT, MPI_SUM, world().communicator);
    CHECK(std::count(holders.begin(), holders.end(), 1) == std::ssize(holders));
    return whole;
}

template <class T>
Placement place(const Shape& shape, Views views, RandomViews& random) {
    const auto count = static_cast<std::size_t>(transformed_points(shape));
    if (views == Views::packed || views == Views::same_start || count == 0) return {shape, {}, 0, count * sizeof(T)};
    return random.placement<T>(shape);
}

struct Side {
    Shape whole;
    mpi::Box box;
};

template <class Input, class Output, class Run, class Reference>
void check_direction(const Queue& queue, const Trial& trial, const Side& from, const Side& to, Run run,
                     Reference reference) {
    RandomViews random(trial.seed * 100 + world().rank);
    const Placement in_place = place<Input>(from.box.shape, trial.views, random);
    const Placement out_place = place<Output>(to.box.shape, trial.views, random);
    INFO("from " << in_place << " to " << out_place);
    const bool share_memory = trial.views == Views::same_start || trial.views == Views::overlapping;
    Guarded in_memory(queue, std::max(in_place.bytes, out_place.bytes));
    Guarded other_memory(queue, out_place.bytes);
    Guarded& out_memory = share_memory ? in_memory : other_memory;
    const auto in = in_place.in<Input>(in_memory);
    const auto out = out_place.in<Output>(out_memory);

    const auto input = random_values<Input>(transformed_points(from.whole), trial.seed);
    std::vector<Input> own;
    for (const Index position : positions_of(from.box, from.whole)) own.push_back(input.at(position));
    in_memory.set(in, own);

    run(in, out);

    const auto got = gather(out_memory.take(out), positions_of(to.box, to.whole), transformed_points(to.whole));
    if (trial.options.overwrite_input) in_memory.take(in);
    in_memory.check_unchanged();
    out_memory.check_unchanged();
    if (world().rank == 0) check_close(got, reference(input), transformed_points(trial.shape, trial.options.axes));
}

}  // namespace

template <class Signal>
void check_trial(const Device& device, const Trial& trial) {
    using Spectrum = fft::Spectrum<Signal>;
    INFO("rank " << world().rank << " of " << world().size << ", shape " << trial.shape << ", axes "
                 << trial.options.axes << ", " << sizeof(Signal) << " bytes to " << sizeof(Spectrum) << ", seed "
                 << trial.seed);
    const Queue queue(device);
    const fft::Options options = cheap_options(device, trial.options);
    const mpi::Plan<Signal> plan(world().communicator, device, trial.shape, options, trial.distribution);
    const Side signal{trial.shape, plan.signal_box()};
    const Side spectrum{fft::Plan<Signal>(device, trial.shape, options).spectrum_shape(), plan.spectrum_box()};

    check_direction<Signal, Spectrum>(
        queue, trial, signal, spectrum, [&](const auto& in, const auto& out) { plan.forward(queue, in, out); },
        [&](const auto& values) { return reference_forward<Signal>(values, trial.shape, options); });
    check_direction<Spectrum, Signal>(
        queue, trial, spectrum, signal, [&](const auto& in, const auto& out) { plan.inverse(queue, in, out); },
        [&](const auto& values) { return reference_inverse<Signal>(values, trial.shape, options); });
}

template void check_trial<float>(const Device&, const Trial&);
template void check_trial<double>(const Device&, const Trial&);
template void check_trial<std::complex<float>>(const Device&, const Trial&);
template void check_trial<std::complex<double>>(const Device&, const Trial&);

void check_trial_of_each_type(const Device& device, const Trial& trial) {
    check_trial<float>(device, trial);
    check_trial<double>(device, trial);
    check_trial<std::complex<float>>(device, trial);
    check_trial<std::complex<double>>(device, trial);
}

}  // namespace lamina::test
