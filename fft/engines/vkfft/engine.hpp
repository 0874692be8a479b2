// The VkFFT engine.
#pragma once

#include "fft/engines/engine.hpp"
#include "fft/engines/vkfft/recording.hpp"

namespace lamina::detail::vkfft {

// Each is built only with its backend, and gives null for a device of another.
std::unique_ptr<FftEngine> make_opencl_engine(DeviceState& device);
std::unique_ptr<FftEngine> make_cuda_engine(DeviceState& device);

// What both of them make.
std::unique_ptr<FftEngine> make_engine(DeviceState& device, const Target& target, Generator record);

}  // namespace lamina::detail::vkfft
