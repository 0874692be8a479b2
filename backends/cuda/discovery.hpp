// Finds the CUDA devices.
#pragma once

#include "core/device/registry.hpp"

namespace lamina::backend::cuda {

Discovery discover();

Buffer wrap_handle(const lamina::Device& device, void* handle, detail::ByteSpan span, std::function<void()> finaliser);

}  // namespace lamina::backend::cuda
