// Device, pinned, managed and registered memory.
#pragma once

#include "backends/cuda/device.hpp"
#include "core/device/abilities/host_registration.hpp"

namespace lamina::backend::cuda {

// On its own, memory that someone else frees.
class Memory : public backend::Memory {
public:
    Memory(MemoryKind kind, std::size_t bytes, CUdeviceptr device_address, void* host_address);

    CUdeviceptr device_address() const { return device_address_; }

private:
    CUdeviceptr device_address_;
};

// The address that a kernel takes, or 0 for a region with no memory.
CUdeviceptr device_address(Region region);

// The address that a copy takes. It is the same, but for registered memory on some systems.
inline CUdeviceptr unified_address(Region region) { return region.memory->info().start.byte + region.offset; }

// What the driver knows of an address. All is zero for one that it does not know.
struct PointerFacts {
    unsigned memory_type = 0;
    unsigned is_managed = 0;
    int ordinal = 0;
    CUcontext context = nullptr;  // none for memory from a stream-ordered pool, which every context can use
    CUdeviceptr device_address = 0;
    void* host_address = nullptr;
    CUdeviceptr range_start = 0;
    std::size_t range_bytes = 0;
};

PointerFacts facts_of(const Device& device, CUdeviceptr address);

// Null if the driver has no room.
std::unique_ptr<Memory> allocate_memory(const Device& device, std::size_t bytes, MemoryKind kind);

// Managed memory, which has an address for the host only if the host may use it while kernels run.
void* host_address_of_managed(const Device& device, CUdeviceptr address);

// Null if the device cannot.
std::unique_ptr<HostRegistration> make_host_registration(const Device& device);

}  // namespace lamina::backend::cuda
