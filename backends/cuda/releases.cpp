// Orders the releases by what the driver and its oldest GPU can run.
#include "backends/cuda/releases.hpp"

#include <algorithm>
#include <limits>

#include "backends/cuda/device.hpp"
#include "core/device/device_state.hpp"
#include "core/device/registry.hpp"

namespace lamina::backend::cuda {

std::vector<int> releases_for(int driver_version, int oldest_architecture) {
    // A driver loads code from its own major release and from older ones.
    std::vector<int> majors;
    for (int major = driver_version / 1000; major >= 12; --major) majors.push_back(major);
    // CUDA 13's driver still runs the GPUs before Turing, but its libraries have no code for them.
    constexpr int turing = 75;
    if (oldest_architecture < turing) std::ranges::reverse(majors);
    return majors;
}

std::vector<int> releases_to_try() {
    int oldest = std::numeric_limits<int>::max();
    for (const lamina::Device& device : detail::backend_info(Backend::cuda).devices) {
        oldest = std::min(oldest, static_cast<const Device&>(detail::Access::state(device)->driver()).architecture());
    }
    return releases_for(driver().version, oldest);
}

}  // namespace lamina::backend::cuda
