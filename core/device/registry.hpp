// The backends of this build, and the devices that they find.
#pragma once

#include <array>
#include <span>

#include <lamina/buffer.hpp>

#include "core/device/backend.hpp"
#include "core/layout/extent.hpp"

namespace lamina::detail {

inline constexpr std::array all_backends{Backend::host, Backend::opencl, Backend::cuda};

struct BuiltBackend {
    Backend backend;
    backend::Discovery (*discover)();
    // The bytes that `span` counts from a handle of the backend's own, which is an address or a cl_mem.
    Buffer (*wrap)(const Device& device, void* handle, ByteSpan span, std::function<void()> finaliser);
};

std::span<const BuiltBackend> built_backends();
// Null if this build lacks it.
const BuiltBackend* built_backend(Backend backend);

// Discovers the backend's devices on the first call for it.
const BackendInfo& backend_info(Backend backend);

// The host's own device.
inline const Device& host_device() { return backend_info(Backend::host).devices.front(); }

// Keeps a device for the life of the process.
Device keep_device(std::unique_ptr<backend::Device> driver);

}  // namespace lamina::detail
