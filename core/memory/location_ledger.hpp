// Remembers a location for each page, for backends whose driver cannot be asked about managed memory.
#pragma once

#include <map>
#include <mutex>

#include "core/device/abilities/managed_memory.hpp"
#include "core/support/spin_lock.hpp"

namespace lamina::detail {

inline constexpr std::size_t page_bytes = 4096;

// Ranges are rounded out to whole pages, as CUDA rounds them.
class LocationLedger {
public:
    void set(std::size_t offset, std::size_t size, const Location& location);
    // Nowhere if the pages disagree.
    Location get(std::size_t offset, std::size_t size) const;

private:
    mutable SpinLock mutex_;
    std::map<std::size_t, Location> runs_{{0, Nowhere{}}};  // by first page; each lasts until the next
};

// Managed memory that keeps its own records.
class LedgeredMemory {
public:
    LocationLedger preferred;
    LocationLedger last_prefetch;

protected:
    ~LedgeredMemory() = default;
};

// The ability, for a device whose managed allocations are LedgeredMemory. Advice is recorded and has no other effect.
class LedgeredManagedMemory : public backend::ManagedMemory {
public:
    bool can_prefetch() const final { return true; }
    bool takes_numa_nodes() const final { return true; }

    void prefetch(backend::Queue& queue, backend::Region region, Location destination) final;
    void advise(backend::Region region, Advice advice, Location location) final;
    Location preferred_location(backend::Region region) final;
    Location last_prefetch_location(backend::Region region) final;

private:
    virtual void migrate(backend::Queue& queue, backend::Region region, const Location& destination) = 0;
};

}  // namespace lamina::detail
