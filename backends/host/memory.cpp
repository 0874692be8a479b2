// Heap allocations, and what the system says of its memory.
#include "backends/host/memory.hpp"

#include <fstream>

#include <unistd.h>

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

std::size_t physical_memory_bytes() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

// Unlike the count of free pages, this includes the file cache, which the system gives up on demand.
std::optional<std::size_t> available_memory_bytes() {
    std::ifstream file("/proc/meminfo");
    for (std::string line; std::getline(file, line);) {
        constexpr std::string_view key = "MemAvailable:";
        if (line.starts_with(key)) return std::stoull(line.substr(key.size())) * 1024;
    }
    return std::nullopt;
}

}  // namespace lamina::backend::host
