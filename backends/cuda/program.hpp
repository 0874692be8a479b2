// A program as a CUDA module.
#pragma once

#include "backends/cuda/device.hpp"
#include "core/device/abilities/compiler.hpp"

namespace lamina::backend::cuda {

// From PTX, a cubin or a fat binary. Throws CompileError, with the driver's log, for one that the device cannot run.
std::unique_ptr<Program> load_program(const Device& device, std::span<const std::byte> image);

}  // namespace lamina::backend::cuda
