// Heap allocations.
#include "backends/host/memory.hpp"

#include "core/memory/location_ledger.hpp"
#include "core/support/host_bytes.hpp"

namespace lamina::backend::host {
namespace {

class HeapMemory final : public Memory, public detail::LedgeredMemory {
public:
    HeapMemory(detail::HostBytes bytes, std::size_t size, MemoryKind kind)
        : Memory(host_memory_info({bytes.get(), size}, kind)), bytes_(std::move(bytes)) {}

private:
    detail::HostBytes bytes_;
};

}  // namespace

std::unique_ptr<Memory> allocate_memory(std::size_t bytes, MemoryKind kind) {
    auto allocation =
        detail::allocate_host_bytes(bytes, kind == MemoryKind::managed ? detail::page_bytes : base_alignment);
    return allocation ? std::make_unique<HeapMemory>(std::move(allocation), bytes, kind) : nullptr;
}

}  // namespace lamina::backend::host
