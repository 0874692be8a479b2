// The engines of this build, for each device.
#pragma once

#include <span>

#include "fft/engines/engine.hpp"

namespace lamina::detail {

// Those that can run on the device, the preferred one first. They live as long as the process.
std::span<FftEngine* const> engines_of(DeviceState& device);

}  // namespace lamina::detail
