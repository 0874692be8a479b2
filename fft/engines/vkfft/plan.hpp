// A decomposition made ready to run.
#pragma once

#include "fft/engines/engine.hpp"
#include "fft/engines/vkfft/launch.hpp"

namespace lamina::detail::vkfft {

// Builds the kernels and fills the tables. Blocks.
std::shared_ptr<const EnginePlan> make_plan(const Decomposition& decomposition, const Toolchain& toolchain);

}  // namespace lamina::detail::vkfft
