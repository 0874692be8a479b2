// The ability to reach other devices of the same backend without going through the host.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend {

// `peer` is always another device of the same backend.
class PeerAccess : public Resource {
public:
    virtual bool can_access(const Device& peer) const = 0;
    // One-way, and harmless if already so.
    virtual void enable(Device& peer) = 0;
    virtual void disable(Device& peer) = 0;
    // From the peer's memory to this device's, on one of this device's queues, whether access is enabled or not.
    virtual void copy_from(Queue& queue, Device& peer, Region source, Region target) = 0;
};

}  // namespace lamina::backend
