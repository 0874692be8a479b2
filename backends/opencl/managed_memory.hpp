// Managed memory as OpenCL's shared virtual memory.
#pragma once

#include "backends/opencl/context.hpp"
#include "core/memory/location_ledger.hpp"

namespace lamina::backend::opencl {

// For a device that has coarse-grained shared virtual memory at least.
class OpenclManagedMemory final : public detail::LedgeredManagedMemory {
public:
    OpenclManagedMemory(Context& context, const Device& device) : context_(context), device_(device) {}

    // Null if the driver has no room.
    std::unique_ptr<Memory> allocate(std::size_t bytes);
    bool host_can_dereference() const override { return context_.capabilities().fine_svm; }

private:
    void migrate(Queue& queue, Region region, const Location& destination) override;

    Context& context_;
    const Device& device_;
};

}  // namespace lamina::backend::opencl
