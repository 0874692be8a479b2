// The host backend's entry in the list of backends.
#pragma once

#include "core/device/registry.hpp"

namespace lamina::backend::host {

// Always finds one device.
Discovery discover();

Buffer wrap_handle(const lamina::Device& device, void* handle, detail::ByteSpan span, std::function<void()> finaliser);

}  // namespace lamina::backend::host
