// One allocation as its views share it: from a pool, or lent by the caller.
#pragma once

#include <lamina/pool.hpp>

#include "core/device/backend.hpp"
#include "core/queue/usage.hpp"

namespace lamina::detail {

struct Block : backend::Resource {
    Block(DeviceState& owner, MemoryKind memory_kind) : device(owner), kind(memory_kind) {}

    // Empty unless it came from a pool.
    virtual Pool pool() const { return {}; }

    DeviceState& device;
    MemoryKind kind;
    backend::Region region;  // with no memory if it has no bytes
    Usage usage;
    // The driver's mappings of it, which forbid work on it: the number for reading, or -1 for one for writing.
    int mappings = 0;
    bool is_read_only = false;  // the caller lent it as const
};

// A copy of the block's Usage, taken under its device's lock.
Usage usage_of(Block& block);

// Throws InvalidArgument, in the name of `operation`, if the handle is empty, and Error if the device is inherited.
Block& block_of(const Buffer& buffer, std::string_view operation);

}  // namespace lamina::detail
