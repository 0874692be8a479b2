// Plans and launches as a program that used VkFFT directly would.
#include "bench/vkfft/raw_vkfft.hpp"

#include <memory>
#include <stdexcept>

#define CL_TARGET_OPENCL_VERSION 120
#include <lamina/opencl.hpp>

#include "fft/engines/vkfft/system_headers.hpp"

// Outside the namespace lamina, whose sin and cos would hide those that VkFFT calls.
namespace raw_opencl {

using lamina::Index;
using lamina::Queue;
namespace opencl = lamina::opencl;

// VkFFT 1.2.26 restores the locale from freed memory. This program stays in the "C" locale, which it wants.
inline constexpr auto setlocale = [](int, const char*) -> char* { return nullptr; };

#define VKFFT_BACKEND 3
#include <vkFFT.h>

class Rows {
public:
    Rows(const Queue& queue, std::vector<std::complex<float>> values, Index row_length)
        : device_(opencl::native_device(queue.device())),
          context_(opencl::native_context(queue.device())),
          queue_(opencl::native_queue(queue)),
          count_(values.size()),
          input_(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, bytes(), values.data(), nullptr)),
          output_(clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes(), nullptr, nullptr)) {
        VkFFTConfiguration configuration{};
        configuration.FFTdim = 1;
        configuration.size[0] = row_length;
        configuration.numberBatches = count_ / row_length;
        configuration.isInputFormatted = 1;
        configuration.makeForwardPlanOnly = 1;
        configuration.device = &device_;
        configuration.context = &context_;
        configuration.inputBuffer = &input_;
        configuration.buffer = &output_;
        require_zero(initializeVkFFT(&application_, configuration));
    }
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows() {
        deleteVkFFT(&application_);
        clReleaseMemObject(input_);
        clReleaseMemObject(output_);
    }

    void enqueue() {
        VkFFTLaunchParams parameters{};
        parameters.commandQueue = &queue_;
        require_zero(VkFFTAppend(&application_, -1, &parameters));
    }

    std::vector<std::complex<float>> result() const {
        std::vector<std::complex<float>> values(count_);
        require_zero(clEnqueueReadBuffer(queue_, output_, CL_TRUE, 0, bytes(), values.data(), 0, nullptr, nullptr));
        return values;
    }

private:
    static void require_zero(int status) {
        if (status != 0) throw std::runtime_error("raw VkFFT failed with " + std::to_string(status));
    }
    std::size_t bytes() const { return count_ * sizeof(std::complex<float>); }

    cl_device_id device_;
    cl_context context_;
    cl_command_queue queue_;
    std::size_t count_;
    cl_mem input_;
    cl_mem output_;
    VkFFTApplication application_{};
};

}  // namespace raw_opencl

namespace lamina::bench {

RawRows raw_vkfft_rows(const Queue& queue, const std::vector<std::complex<float>>& values, Index row_length) {
    const auto rows = std::make_shared<raw_opencl::Rows>(queue, values, row_length);
    return {[rows] { rows->enqueue(); }, [rows] { return rows->result(); }};
}

}  // namespace lamina::bench
