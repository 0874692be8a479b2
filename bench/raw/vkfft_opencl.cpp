// VkFFT on its own on OpenCL, with its default settings.
#include <memory>

#define CL_TARGET_OPENCL_VERSION 120
#include <lamina/opencl.hpp>

#include "bench/raw/vkfft_settings.hpp"
#include "fft/engines/vkfft/system_headers.hpp"

// Outside the namespace lamina, whose sin and cos would hide those that VkFFT calls.
namespace raw_opencl {

namespace bench = lamina::bench;
namespace opencl = lamina::opencl;

// VkFFT 1.2.26 restores the locale from freed memory. This program stays in the "C" locale, which it wants.
inline constexpr auto setlocale = [](int, const char*) -> char* { return nullptr; };

#define VKFFT_BACKEND 3
#include <vkFFT.h>

class Application {
public:
    explicit Application(const bench::RawJob& job)
        : job_(job),
          device_(opencl::native_device(job.queue.device())),
          context_(opencl::native_context(job.queue.device())),
          queue_(opencl::native_queue(job.queue)),
          input_buffer_(handle_of(job.signal)),
          buffer_(handle_of(job.spectrum)) {
        if (!bench::signal_is_input_buffer(job.transform)) std::swap(input_buffer_, buffer_);
        auto settings = bench::vkfft_settings<VkFFTConfiguration>(job.transform);
        settings.device = &device_;
        settings.context = &context_;
        settings.inputBuffer = &input_buffer_;
        settings.buffer = &buffer_;
        bench::require_vkfft_success(initializeVkFFT(&application_, settings));
    }
    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;
    ~Application() { deleteVkFFT(&application_); }

    void enqueue() {
        VkFFTLaunchParams parameters{};
        parameters.commandQueue = &queue_;
        bench::require_vkfft_success(VkFFTAppend(&application_, bench::vkfft_sign(job_.transform), &parameters));
    }

private:
    cl_mem handle_of(const lamina::Buffer& buffer) const {
        const opencl::NativeMemory memory = opencl::native_memory(job_.queue, buffer);
        if (memory.offset != 0) throw lamina::InvalidArgument("raw VkFFT: a buffer does not start its allocation");
        return memory.buffer;
    }

    bench::RawJob job_;
    cl_device_id device_;
    cl_context context_;
    cl_command_queue queue_;
    cl_mem input_buffer_;
    cl_mem buffer_;
    VkFFTApplication application_{};
};

}  // namespace raw_opencl

lamina::bench::RawTransform lamina::bench::plan_raw_vkfft_on_opencl(const RawJob& job) {
    return [application = std::make_shared<raw_opencl::Application>(job)] { application->enqueue(); };
}
