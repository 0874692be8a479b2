// The ability to reach other devices of the same backend without going through the host.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend {

// `peer` is always another device of the same backend. With this ability, Queue::copy also takes a source in a peer's
// memory, whether access is enabled or not.
class PeerAccess : public Resource {
public:
    virtual bool can_access(const Device& peer) const = 0;
    // One-way, and harmless if already so.
    virtual void enable(Device& peer) = 0;
    virtual void disable(Device& peer) = 0;
};

}  // namespace lamina::backend
