// The peers of lamina's transforms: cuFFT and VkFFT, set up as a program that used them directly would.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <lamina/lamina.hpp>

namespace lamina::bench {

// An unscaled transform, out of place, whose signal is an array of shape (batch, lengths..., inner) with no gaps.
struct DenseTransform {
    Index batch = 1;
    Shape lengths;    // of the transformed axes, slowest first
    Index inner = 1;  // above 1 for a middle axis, which is then the only one transformed
    bool is_real = false;
    bool is_double = false;
    fft::Direction direction = fft::Direction::forward;
};

// A transform and the memory that it runs on. Each buffer comes from own_allocation().
struct RawJob {
    Queue queue;
    DenseTransform transform;
    Buffer signal;
    Buffer spectrum;  // an inverse real transform destroys it
};

// Puts the transform on the queue's own stream or command queue, and does not wait.
using RawTransform = std::function<void()>;

struct RawEngine {
    fft::Engine engine;
    std::string name;
    RawTransform (*plan)(const RawJob&);  // throws Unsupported if the library cannot do the job
};

// Those that run on the device: cuFFT and VkFFT on CUDA, VkFFT on OpenCL, and none on the host.
std::vector<RawEngine> raw_engines(const Device& device);

// An array at the start of a driver allocation that holds nothing else.
template <class T>
Array<T> own_allocation(const Device& device, const Shape& shape) {
    return {Pool(device), shape};
}

RawTransform plan_raw_cufft(const RawJob& job);
RawTransform plan_raw_vkfft_on_cuda(const RawJob& job);
RawTransform plan_raw_vkfft_on_opencl(const RawJob& job);

}  // namespace lamina::bench
