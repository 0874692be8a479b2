// What all ranks must agree on, in a form that does not depend on how the caller spelled it.
#pragma once

#include <string>

#include <lamina/mpi.hpp>

namespace lamina::detail::distributed {

struct GlobalProblem {
    SignalType type;
    Shape signal_shape;
    Axes axes;  // counted from the start and ascending, except that the halved axis of a real signal is last
    fft::Norm norm;
    mpi::Distribution distribution;

    bool is_real() const { return type == SignalType::f32 || type == SignalType::f64; }
    SignalType spectrum_type() const;
    Index complex_bytes() const { return spectrum_type() == SignalType::c64 ? 8 : 16; }
    Shape spectrum_shape() const;
};

// The shape and options are ones that fft::Plan accepts. Throws if `rank_count` ranks cannot split the array as asked.
GlobalProblem global_problem_of(SignalType type, const Shape& signal_shape, const fft::Options& options,
                                const mpi::Distribution& distribution, Index rank_count);

// Text for the ranks to compare: two descriptions are equal if and only if what they describe is.
std::string describe(const GlobalProblem& problem);

}  // namespace lamina::detail::distributed
