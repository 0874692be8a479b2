// The host as a device.
#include <unistd.h>

#include <array>
#include <fstream>

#include <lamina/host_memory.hpp>

#include "backends/backends.hpp"
#include "backends/host/memory.hpp"
#include "backends/host/queue.hpp"
#include "core/device/abilities/host_execution.hpp"
#include "core/device/abilities/host_registration.hpp"
#include "core/memory/location_ledger.hpp"

namespace lamina::backend::host {
namespace {

// From a file of lines of the form "key: value".
std::optional<std::string> system_value(const char* path, std::string_view key) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        const auto separator = line.find(": ");
        if (line.starts_with(key) && separator != std::string::npos) return line.substr(separator + 2);
    }
    return std::nullopt;
}

class ImmediateExecution final : public HostExecution {
public:
    void run(Queue& /*queue*/, std::span<const Region> regions, HostTask task) override {
        // The usual few addresses stay on the stack, since a heap allocation takes longer than a small transform.
        std::array<std::byte*, 8> few{};
        std::vector<std::byte*> many(regions.size() > few.size() ? regions.size() : 0);
        const auto addresses = many.empty() ? std::span(few).first(regions.size()) : std::span(many);
        for (std::size_t at = 0; at < regions.size(); ++at) addresses[at] = address_of(regions[at]);
        task(addresses);
    }
};

class PlainRegistration final : public HostRegistration {
public:
    std::unique_ptr<Memory> register_memory(std::span<std::byte> bytes) override {
        return std::make_unique<Memory>(host_memory_info(bytes, MemoryKind::pinned));
    }
};

// The host's managed memory is ordinary memory, so a prefetch moves nothing.
class PlainManagedMemory final : public detail::LedgeredManagedMemory {
public:
    bool host_can_dereference() const override { return true; }

private:
    void migrate(Queue& /*queue*/, Region /*region*/, const Location& /*destination*/) override {}
};

class HostDevice final : public Device {
public:
    const DeviceInfo& info() const override { return info_; }
    Traits traits() const override { return {.runs_at_once = true, .max_allocation_bytes = info_.memory_bytes}; }
    Abilities abilities() override {
        return {.host_execution = &execution_, .host_registration = &registration_, .managed_memory = &managed_memory_};
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes, MemoryKind kind) override {
        return allocate_memory(bytes, kind);
    }
    std::unique_ptr<Queue> make_queue() override { return host::make_queue(); }
    // Unlike the count of free pages, this includes the file cache, which the system gives up on demand.
    std::optional<std::size_t> free_memory_bytes() override {
        const auto kibibytes = system_value("/proc/meminfo", "MemAvailable");
        return kibibytes ? std::optional(std::stoull(*kibibytes) * 1024) : std::nullopt;
    }

private:
    DeviceInfo info_{.id = "host",
                     .name = system_value("/proc/cpuinfo", "model name").value_or("CPU"),
                     .backend = Backend::host,
                     .is_cpu = true,
                     .has_double = true,
                     .memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
                     .base_alignment = base_alignment};
    ImmediateExecution execution_;
    PlainRegistration registration_;
    PlainManagedMemory managed_memory_;
};

}  // namespace

Discovery discover() {
    Discovery found;
    found.devices.push_back(std::make_unique<HostDevice>());
    return found;
}

Buffer wrap_handle(const lamina::Device& /*device*/, void* handle, detail::ByteSpan span,
                   std::function<void()> finaliser) {
    return wrap_host(static_cast<std::byte*>(handle) + span.begin, static_cast<std::size_t>(span.size()),
                     std::move(finaliser));
}

}  // namespace lamina::backend::host
