// A schedule made ready to run.
#pragma once

#include "fft/engines/engine.hpp"
#include "fft/engines/vkfft/kernels.hpp"

namespace lamina::detail::vkfft {

// What the plans of one device are made with.
struct Workshop {
    DeviceState& device;
    Target target;
    Generator record;
    KernelCache kernels{device};
};

// Builds the kernels and fills the tables. Blocks.
std::shared_ptr<const EnginePlan> make_plan(const Schedule& schedule, Workshop& workshop);

}  // namespace lamina::detail::vkfft
