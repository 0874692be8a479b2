// What can be asked of an open device.
#include <algorithm>
#include <ostream>

#include <lamina/detail/out_of_memory.hpp>
#include <lamina/errors.hpp>

#include "core/device/abilities/managed_memory.hpp"
#include "core/device/device_state.hpp"
#include "core/support/message.hpp"

namespace lamina {
namespace detail {

DeviceState::DeviceState(std::unique_ptr<backend::Device> driver)
    : programs(*driver), driver_(std::move(driver)), traits_(driver_->traits()), abilities_(driver_->abilities()) {}

const Pool& DeviceState::pool(MemoryKind kind) {
    if (static_cast<std::size_t>(kind) >= pools_.size()) {
        fail<InvalidArgument>("Device::pool", kind, " is not a kind of memory");
    }
    return made_pool(pools_[static_cast<std::size_t>(kind)], {.kind = kind});
}

const Pool& DeviceState::bounce_pool() {
    return made_pool(bounce_pool_, {.kind = MemoryKind::pinned, .limit_bytes = 32 << 20});
}

const Pool& DeviceState::made_pool(LazyPool& lazy, const PoolOptions& options) {
    lazy.made.call([&] { std::construct_at(&lazy.pool, handle(), options); });
    return lazy.pool;
}

const Queue& DeviceState::service_queue() {
    service_queue_made_.call([&] { std::construct_at(&service_queue_, handle()); });
    return service_queue_;
}

void DeviceState::refuse_inherited(std::string_view operation) const {
    fail<Error>(operation, info().id, " was opened before this process was forked, and its driver does not survive a ",
                "fork; use the host here, or fork before opening it, or exec");
}

DeviceState& state_of(const Device& device, std::string_view operation) {
    if (!device) refuse_empty_handle(operation, "Device");
    Access::state(device)->require_usable(operation);
    return *Access::state(device);
}

void refuse_empty_handle(std::string_view operation, std::string_view handle) {
    fail<InvalidArgument>(operation, "the ", handle, " handle is empty");
}

}  // namespace detail

std::ostream& operator<<(std::ostream& stream, Backend backend) {
    switch (backend) {
        case Backend::host:
            return stream << "host";
        case Backend::opencl:
            return stream << "opencl";
        case Backend::cuda:
            return stream << "cuda";
    }
    return stream << static_cast<int>(backend);
}

std::ostream& operator<<(std::ostream& stream, MemoryKind kind) {
    switch (kind) {
        case MemoryKind::device:
            return stream << "device";
        case MemoryKind::pinned:
            return stream << "pinned";
        case MemoryKind::managed:
            return stream << "managed";
    }
    return stream << static_cast<int>(kind);
}

const DeviceInfo& Device::info() const {
    if (!state_) detail::refuse_empty_handle("Device::info", "Device");
    return state_->info();
}

bool Device::supports(MemoryKind kind) const {
    const detail::DeviceState& device = detail::state_of(*this, "Device::supports");
    switch (kind) {
        case MemoryKind::device:
        case MemoryKind::pinned:
            return true;
        case MemoryKind::managed:
            return device.abilities().managed_memory != nullptr;
    }
    return false;
}

bool Device::supports(Ability ability) const {
    const backend::Abilities& has = detail::state_of(*this, "Device::supports").abilities();
    switch (ability) {
        case Ability::kernels:
            return has.compiler != nullptr;
        case Ability::occupancy:
            return has.compiler != nullptr && has.compiler->reports_occupancy();
        case Ability::host_registration:
            return has.host_registration != nullptr;
        case Ability::managed_host_span:
            return has.managed_memory != nullptr && has.managed_memory->host_can_dereference();
        case Ability::prefetch:
            return has.managed_memory != nullptr && has.managed_memory->can_prefetch();
        case Ability::numa_locations:
            return has.managed_memory != nullptr && has.managed_memory->takes_numa_nodes();
    }
    return false;
}

Pool Device::pool(MemoryKind kind) const try {
    return detail::state_of(*this, "Device::pool").pool(kind);
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("Device::pool");
}

std::size_t Device::free_memory_bytes() const try {
    detail::DeviceState& device = detail::state_of(*this, "Device::free_memory_bytes");
    if (const auto bytes = device.driver().free_memory_bytes()) return *bytes;
    const std::size_t total = device.info().memory_bytes;
    return total - std::min(total, device.reserved_device_bytes.load());
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("Device::free_memory_bytes");
}

KernelStats Device::kernel_stats() const { return detail::state_of(*this, "Device::kernel_stats").programs.stats(); }

}  // namespace lamina
