// The ability to allocate MemoryKind::managed, and to steer where its pages live.
#pragma once

#include <lamina/location.hpp>

#include "core/device/backend.hpp"

namespace lamina::backend {

// A device in a location is always one of this backend. A location that the driver cannot take throws Unsupported.
class ManagedMemory : public Resource {
public:
    // Whether its allocations have a MemoryInfo::host_address.
    virtual bool host_can_dereference() const = 0;
    virtual bool can_prefetch() const = 0;
    virtual bool takes_numa_nodes() const = 0;

    virtual void prefetch(Queue& queue, Region region, Location destination) = 0;
    // The location is Nowhere for advice that takes none.
    virtual void advise(Region region, Advice advice, Location location) = 0;
    virtual Location preferred_location(Region region) = 0;
    virtual Location last_prefetch_location(Region region) = 0;
};

}  // namespace lamina::backend
