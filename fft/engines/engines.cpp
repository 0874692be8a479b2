// Lists the engines. This is the only file of the FFT layer that knows which were built.
#include "fft/engines/engines.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "core/device/device_state.hpp"
#include "fft/engines/cpu/engine.hpp"
#include "fft/engines/cufft/engine.hpp"
#include "fft/engines/vkfft/engine.hpp"

namespace lamina::detail {
namespace {

using EngineMaker = std::unique_ptr<FftEngine> (*)(DeviceState&);

// In order of preference.
std::vector<EngineMaker> engine_makers() {
    std::vector<EngineMaker> makers{cpu::make_engine};
#ifdef LAMINA_WITH_CUDA
    makers.push_back(cufft::make_engine);
    makers.push_back(vkfft::make_cuda_engine);
#endif
#ifdef LAMINA_WITH_OPENCL
    makers.push_back(vkfft::make_opencl_engine);
#endif
    return makers;
}

struct DeviceEngines {
    explicit DeviceEngines(DeviceState& device) {
        for (const EngineMaker make : engine_makers()) {
            if (auto engine = make(device)) {
                list.push_back(engine.get());
                owned.push_back(std::move(engine));
            }
        }
    }

    std::vector<std::unique_ptr<FftEngine>> owned;
    std::vector<FftEngine*> list;
};

struct EngineRegistry {
    std::mutex mutex;
    std::map<const DeviceState*, DeviceEngines> by_device;
};

}  // namespace

std::span<FftEngine* const> engines_of(DeviceState& device) {
    // Never destroyed: a driver may be gone by the time that static objects are.
    static auto& registry = *new EngineRegistry;
    const std::lock_guard lock(registry.mutex);
    return registry.by_device.try_emplace(&device, device).first->second.list;
}

}  // namespace lamina::detail

std::vector<lamina::fft::Engine> lamina::fft::engines(const Device& device) {
    std::vector<Engine> ids;
    for (const auto* engine : detail::engines_of(detail::state_of(device, "fft::engines"))) ids.push_back(engine->id());
    return ids;
}
