// Lists the engines. This is the only file of the FFT layer that knows which were built.
#include "fft/engines/engines.hpp"

#include <map>
#include <mutex>
#include <vector>

#include "core/device/device_state.hpp"
#include "core/support/bounded_cache.hpp"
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

auto& engine_plans() {
    // Never destroyed: a driver may be gone by the time that static objects are. The entries are limited too, since
    // cuFFT does not tell what a plan holds.
    using Key = std::pair<FftEngine*, Problem>;
    static auto& cache = *new BoundedCache<Key, EnginePlan>({.bytes = plan_cache_bytes, .entries = 64});
    return cache;
}

}  // namespace

std::shared_ptr<const EnginePlan> cached_engine_plan(FftEngine& engine, const Problem& problem) {
    return engine_plans().find_or_make({&engine, problem}, [&] { return engine.plan(problem); });
}

void clear_engine_plans() { engine_plans().clear(); }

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
