// The CPU engine, for the host and for OpenCL devices that run native kernels.
#pragma once

#include <memory>

#include "fft/engines/engine.hpp"

namespace lamina::detail::cpu {

// Null for a device that cannot run host code on its memory.
std::unique_ptr<FftEngine> make_engine(DeviceState& device);

}  // namespace lamina::detail::cpu
