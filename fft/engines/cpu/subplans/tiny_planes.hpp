// A batch of tiny planes with one plane in each lane, so that their lengths need not fit the vectors.
#pragma once

#include "fft/engines/cpu/strategy/costs.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"
#include "fft/engines/cpu/task.hpp"

namespace lamina::detail::cpu {

// Null unless the task is a group of such planes, each of them packed, and is better done so than axis by axis.
SubplanPointer tiny_planes(const Task& task, CostModel& costs);

}  // namespace lamina::detail::cpu
