// Identities that make a transform from simpler ones. Each hands its parts to a solver, and fails if that does.
#pragma once

#include <string>

#include "fft/planner/schedule.hpp"

namespace lamina::detail::planner {

// Of one axis of length 1, which needs no engine.
Attempt of_one_point(const Task& task);

// Two passes: one over the last axes, of the task's own kind, and a complex one over the others.
struct Passes {
    Task last_axes;
    Task other_axes;

    // Their schedules, in the order in which they must run.
    Attempt joined(const Attempt& of_last_axes, const Attempt& of_other_axes) const;
};

// `last_count` is less than the number of axes. An input that must be kept is only read.
Passes split(const Task& task, std::size_t last_count);

// Of complex to real in place: sets aside the end of each row, which the output does not cover, and puts it back.
Attempt keeping_row_ends(const Task& task, Solver solve);

// Of complex to real along up to three axes, which may overwrite its input: first removes the parts that NumPy ignores.
Attempt made_hermitian(const Task& task, Solver solve);

// These two are of one axis. They work on packed copies, and give `reason` for that.

// A real transform, as a complex one of the same length.
Attempt from_complex(const Task& task, const std::string& reason, Solver solve);
// A complex transform of any length, as a convolution of a power of two (Bluestein's algorithm).
Attempt from_powers_of_two(const Task& task, const std::string& reason, Solver solve);

}  // namespace lamina::detail::planner
