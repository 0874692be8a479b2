// The ability to treat host memory that the caller owns as pinned.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend {

class HostRegistration : public Resource {
public:
    // Memory of MemoryKind::pinned. Destroying it ends the registration, and frees nothing.
    virtual std::unique_ptr<Memory> register_memory(std::span<std::byte> bytes) = 0;
};

}  // namespace lamina::backend
