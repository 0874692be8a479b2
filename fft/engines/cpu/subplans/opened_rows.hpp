// The four-step algorithm for rows that fit a near cache. One *opening* kernel does its first three steps.
#pragma once

#include "fft/engines/cpu/strategy/costs.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"
#include "fft/engines/cpu/task.hpp"

namespace lamina::detail::cpu {

// The task is complex, with one contiguous axis and at most one batch axis. `radix` has an opening kernel.
template <class Real>
SubplanPointer opened_rows(const Task& task, Index radix, CostModel& costs);

}  // namespace lamina::detail::cpu
