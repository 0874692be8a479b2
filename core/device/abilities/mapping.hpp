// The ability to lend the host an address for memory that otherwise has none. Without it, a map is a pinned copy.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend {

class Mapping : public Resource {
public:
    // The address is valid once the queue has reached this point.
    virtual std::byte* map(Queue& queue, Region region, bool writable) = 0;
    virtual void unmap(Queue& queue, Region region, std::byte* address) = 0;
};

}  // namespace lamina::backend
