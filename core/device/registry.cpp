// Discovering each backend's devices once, and keeping them.
#include "core/device/registry.hpp"

#include <list>
#include <mutex>

#include "core/device/device_state.hpp"

namespace lamina::detail {
namespace {

struct Registry {
    struct Slot {
        std::once_flag discovered;
        BackendInfo info;
    };

    std::array<Slot, all_backends.size()> slots;
    std::mutex mutex;
    std::list<DeviceState> devices;
};

// Never destroyed: handles may die after main returns, and a driver may not be called from a global destructor.
Registry& registry() {
    static auto& instance = *new Registry;
    return instance;
}

BackendInfo discover(Backend backend) {
    const auto built = built_backend(backend);
    if (!built) {
        return {backend, false, {}, "this build of lamina does not have it (see LAMINA_BACKENDS)"};
    }
    backend::Discovery found = built->discover();
    BackendInfo info{backend, true, {}, found.devices.empty() ? found.reason : ""};
    for (auto& driver : found.devices) info.devices.push_back(keep_device(std::move(driver)));
    return info;
}

}  // namespace

const BackendInfo& backend_info(Backend backend) {
    auto& slot = registry().slots.at(static_cast<std::size_t>(backend));
    std::call_once(slot.discovered, [&] { slot.info = discover(backend); });
    return slot.info;
}

Device keep_device(std::unique_ptr<backend::Device> driver) {
    const std::lock_guard lock(registry().mutex);
    return registry().devices.emplace_back(std::move(driver)).handle();
}

}  // namespace lamina::detail
