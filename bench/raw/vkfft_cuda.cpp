// VkFFT on its own on CUDA, with its default settings.
#include <cuComplex.h>
#include <cuda_runtime.h>
#include <memory.h>

#include <cinttypes>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <lamina/cuda.hpp>

#include "backends/cuda/context.hpp"
#include "bench/raw/linked_cuda.hpp"
#include "bench/raw/vkfft_settings.hpp"

// VkFFT includes these two, and they must not first be seen inside a namespace.
#include <math.h>
#include <stdlib.h>

// Outside the namespace lamina, whose sin and cos would hide those that VkFFT calls.
namespace raw_cuda {

using lamina::backend::cuda::ContextGuard;
namespace bench = lamina::bench;
namespace cuda = lamina::cuda;

// VkFFT 1.2.26 restores the locale from freed memory. This program stays in the "C" locale, which it wants.
inline constexpr auto setlocale = [](int, const char*) { return const_cast<char*>("C"); };

#define VKFFT_BACKEND 1
#include <vkFFT.h>

class Application {
public:
    explicit Application(const bench::RawJob& job)
        : job_(job),
          context_(cuda::native_context(job.queue.device())),
          device_(cuda::native_device(job.queue.device())),
          stream_(cuda::native_stream(job.queue)),
          input_buffer_(cuda::native_pointer(job.queue, job.signal)),
          buffer_(cuda::native_pointer(job.queue, job.spectrum)) {
        if (!bench::signal_is_input_buffer(job.transform)) std::swap(input_buffer_, buffer_);
        auto settings = bench::vkfft_settings<VkFFTConfiguration>(job.transform);
        settings.device = &device_;
        settings.stream = &stream_;
        settings.num_streams = 1;
        const ContextGuard guard(context_);
        launch_stream = stream_;
        bench::require_vkfft_success(initializeVkFFT(&application_, settings));
    }
    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;
    ~Application() {
        if (const ContextGuard guard{context_, std::nothrow}) deleteVkFFT(&application_);
    }

    void enqueue() {
        const ContextGuard guard(context_);
        launch_stream = stream_;
        VkFFTLaunchParams parameters{};
        parameters.inputBuffer = &input_buffer_;
        parameters.buffer = &buffer_;
        bench::require_vkfft_success(VkFFTAppend(&application_, bench::vkfft_sign(job_.transform), &parameters));
    }

private:
    bench::RawJob job_;
    CUcontext context_;
    CUdevice device_;
    CUstream stream_;
    void* input_buffer_;
    void* buffer_;
    VkFFTApplication application_{};
};

}  // namespace raw_cuda

lamina::bench::RawTransform lamina::bench::plan_raw_vkfft_on_cuda(const RawJob& job) {
    return [application = std::make_shared<raw_cuda::Application>(job)] { application->enqueue(); };
}
