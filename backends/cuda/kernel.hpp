// A kernel as a function of a CUDA module.
#pragma once

#include "backends/cuda/device.hpp"
#include "core/device/abilities/compiler.hpp"

namespace lamina::backend::cuda {

// The device's context is current.
std::unique_ptr<Kernel> make_kernel(const Device& device, CUfunction function,
                                    std::optional<std::vector<Parameter>> parameters);

}  // namespace lamina::backend::cuda
