// The ability of a device that is the host's processor to run the library's C++ on its memory, in queue order.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend {

// Gets the address at which each region starts. It may run and be destroyed later, on a driver's thread, so it owns
// what it needs, holds no handle to a queue or to memory, and does not throw. It may start threads.
using HostTask = std::function<void(std::span<std::byte* const> addresses)>;

class HostExecution : public Resource {
public:
    // A region with no memory gets a null address.
    virtual void run(Queue& queue, std::span<const Region> regions, HostTask task) = 0;
};

}  // namespace lamina::backend
