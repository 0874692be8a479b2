// The subplan that does the arithmetic: a batch of lines, a panel at a time, with one line in each lane.
#pragma once

#include "fft/engines/cpu/strategy/costs.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"
#include "fft/engines/cpu/task.hpp"

namespace lamina::detail::cpu {

struct SweepOptions {
    // For four steps: point p of line l is multiplied by w^(p l) on its way out. The output lines are contiguous.
    bool is_twiddled = false;
    // If the task has only some of the lines of those four steps, from RunContext::first_line on: all of them.
    Index lines_in_row = 0;
    // Each line holds this many complex signals, interleaved, which are moved together and transformed apart.
    Index channels = 1;
};

// Whether the lines are so short that one kernel loads, transforms and stores them, with no panel.
bool takes_one_kernel(const Task& task, const Loop& lane_axis, const VectorUnit& unit);

// The task has one axis. The last of its batch axes, which it must have, lies across the lanes.
template <class Real>
SubplanPointer sweep(const Task& task, SweepOptions options, CostModel& costs);

}  // namespace lamina::detail::cpu
