// The kernel of a Pointwise step.
#pragma once

#include "core/elementwise/kernel_builder.hpp"
#include "fft/planner/schedule.hpp"

namespace lamina::detail {

// It is launched on the step's target and then its source.
TiledKernel pointwise_kernel(DeviceState& device, const planner::Step& step);

}  // namespace lamina::detail
