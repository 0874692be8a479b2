// Steers the pages of CUDA's managed memory.
#pragma once

#include "backends/cuda/device.hpp"
#include "core/device/abilities/managed_memory.hpp"

namespace lamina::backend::cuda {

// Null if the device has none.
std::unique_ptr<ManagedMemory> make_managed_memory(const Device& device);

}  // namespace lamina::backend::cuda
