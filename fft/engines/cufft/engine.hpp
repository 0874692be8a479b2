// The engine that runs NVIDIA's cuFFT.
#pragma once

#include "fft/engines/engine.hpp"

namespace lamina::detail::cufft {

// Null for a device of another backend, and where cuFFT is not installed.
std::unique_ptr<FftEngine> make_engine(DeviceState& device);

}  // namespace lamina::detail::cufft
