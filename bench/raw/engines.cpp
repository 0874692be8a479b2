// Lists the raw engines of the backends that this build has.
#include "bench/raw/engines.hpp"

#include <algorithm>

namespace lamina::bench {

std::vector<RawEngine> raw_engines(const Device& device) {
    std::vector<RawEngine> engines;
#ifdef LAMINA_BENCH_CUDA
    if (device.info().backend == Backend::cuda) {
        engines.push_back({fft::Engine::cufft, "raw cuFFT", plan_raw_cufft});
        engines.push_back({fft::Engine::vkfft, "raw VkFFT", plan_raw_vkfft_on_cuda});
    }
#endif
#ifdef LAMINA_BENCH_OPENCL
    if (device.info().backend == Backend::opencl) {
        engines.push_back({fft::Engine::vkfft, "raw VkFFT", plan_raw_vkfft_on_opencl});
    }
#endif
    // lamina leaves out an engine whose library does not load.
    const std::vector<fft::Engine> loaded = fft::engines(device);
    std::erase_if(engines, [&](const RawEngine& raw) { return std::ranges::count(loaded, raw.engine) == 0; });
    return engines;
}

}  // namespace lamina::bench
