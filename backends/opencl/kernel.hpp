// One kernel of a built program.
#pragma once

#include "backends/opencl/context.hpp"
#include "core/device/abilities/compiler.hpp"

namespace lamina::backend::opencl {

std::unique_ptr<Kernel> make_kernel(const Context& context, cl::Kernel kernel);

}  // namespace lamina::backend::opencl
