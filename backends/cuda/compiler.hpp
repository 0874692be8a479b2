// Compiles CUDA source with NVRTC.
#pragma once

#include "backends/cuda/device.hpp"
#include "core/device/abilities/compiler.hpp"

namespace lamina::backend::cuda {

// NVRTC is loaded only when the first source is compiled.
std::unique_ptr<Compiler> make_compiler(const Device& device);

}  // namespace lamina::backend::cuda
