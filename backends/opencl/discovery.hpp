// The OpenCL backend's entry in the list of backends.
#pragma once

#include "core/device/registry.hpp"

namespace lamina::backend::opencl {

// Numbers the usable devices of all platforms, in the loader's order.
Discovery discover();

Buffer wrap_handle(const lamina::Device& device, void* handle, detail::ByteSpan span, std::function<void()> finaliser);

}  // namespace lamina::backend::opencl
