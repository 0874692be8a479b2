// VkFFT's generator for CUDA, with the functions of the driver, the runtime and NVRTC hidden by ones that record.
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include "fft/engines/vkfft/generate.hpp"
#include "fft/engines/vkfft/system_headers.hpp"

// generate_opencl.cpp says why this is a namespace, and why these are objects.
namespace lamina::detail::vkfft::hidden::cuda {

inline Index attribute_of(const Target& target, CUdevice_attribute name) {
    const backend::LaunchLimits& limits = target.limits;
    switch (name) {
        case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
            return limits.max_threads_per_block;
        case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
            return limits.max_threads.x;
        case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
            return limits.max_threads.y;
        case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
            return limits.max_threads.z;
        case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
        // 1.2.26 also plans the axis that it omits, with a block for each point of a column. That is never launched,
        // and the plan holds what is to the true limit.
        case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
            return limits.max_blocks.x;
        case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
            return limits.max_blocks.z;
        case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
        case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
            return static_cast<Index>(limits.shared_bytes);
        case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
        // Slow double precision makes 1.3 take every twiddle factor from a table, as 1.2.26 does.
        case CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO:
            return 32;
        // The compute capability only goes into the compiler's options, which are the backend's to choose.
        default:
            return 0;
    }
}

inline constexpr auto cuDeviceGetAttribute = [](int* value, CUdevice_attribute name, CUdevice) {
    *value = static_cast<int>(attribute_of(Recorder::current().target(), name));
    return CUDA_SUCCESS;
};

inline constexpr auto cudaMalloc = [](void** table, std::size_t bytes) {
    *table = &Recorder::current().allocate(bytes);
    return cudaSuccess;
};

inline constexpr auto cudaMemcpy = [](void* table, const void* contents, std::size_t bytes, cudaMemcpyKind kind) {
    if (kind != cudaMemcpyHostToDevice) return cudaErrorNotSupported;
    Recorder::current().upload(memory_of(table), {static_cast<const std::byte*>(contents), bytes});
    return cudaSuccess;
};

inline constexpr auto nvrtcCreateProgram = [](nvrtcProgram* program, const char* text, auto...) {
    Recorder::current().begin_program(text);
    *program = nullptr;
    return NVRTC_SUCCESS;
};

inline constexpr auto nvrtcGetPTXSize = [](nvrtcProgram, auto* bytes) {
    *bytes = 1;
    return NVRTC_SUCCESS;
};

inline constexpr auto cuModuleGetFunction = [](CUfunction* kernel, CUmodule, const char* name) {
    *kernel = reinterpret_cast<CUfunction>(&Recorder::current().take_kernel(name));
    return CUDA_SUCCESS;
};

inline constexpr auto cuLaunchKernel = [](CUfunction handle, Index blocks_x, Index blocks_y, Index blocks_z,
                                          Index threads_x, Index threads_y, Index threads_z, std::size_t shared_bytes,
                                          CUstream, void** arguments, auto) {
    Recorder::KernelHandle& kernel = kernel_of(handle);
    for (Slot& slot : kernel.arguments) slot = memory_of(*static_cast<void**>(*arguments++)).slot;
    Recorder::current().launch(kernel,
                               {{blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}, shared_bytes});
    return CUDA_SUCCESS;
};

// 1.2.26 sends offsets, and the parts of a grid that is too large, through one __constant__ variable, on which
// streams would race. A tile has no offsets and is told of no such grid, so it never asks for the variable.
inline constexpr auto cuModuleGetGlobal = [](auto...) { return CUDA_ERROR_NOT_SUPPORTED; };

inline constexpr auto cuFuncSetAttribute = succeed<CUresult>;
inline constexpr auto cuMemcpyHtoD = succeed<CUresult>;
inline constexpr auto cuModuleLoadDataEx = succeed<CUresult>;
inline constexpr auto cuModuleUnload = succeed<CUresult>;
inline constexpr auto cudaDeviceSynchronize = succeed<cudaError_t>;
inline constexpr auto cudaEventCreate = succeed<cudaError_t>;
inline constexpr auto cudaEventDestroy = succeed<cudaError_t>;
inline constexpr auto cudaEventRecord = succeed<cudaError_t>;
inline constexpr auto cudaEventSynchronize = succeed<cudaError_t>;
inline constexpr auto cudaFree = succeed<cudaError_t>;
inline constexpr auto nvrtcCompileProgram = succeed<nvrtcResult>;
inline constexpr auto nvrtcDestroyProgram = succeed<nvrtcResult>;
inline constexpr auto nvrtcGetCUBIN = succeed<nvrtcResult>;
inline constexpr auto nvrtcGetCUBINSize = nvrtcGetPTXSize;
inline constexpr auto nvrtcGetErrorString = [](nvrtcResult) { return ""; };
inline constexpr auto nvrtcGetPTX = succeed<nvrtcResult>;
inline constexpr auto nvrtcGetProgramLog = succeed<nvrtcResult>;

#define VKFFT_BACKEND 1
#include <vkFFT.h>

}  // namespace lamina::detail::vkfft::hidden::cuda

namespace lamina::detail::vkfft {

Recording record_cuda(const Tile& tile, const Target& target) {
    CUdevice device = 0;
    hidden::cuda::VkFFTConfiguration configuration{};
    configuration.device = &device;
    return generate<hidden::cuda::VkFFTApplication>(tile, target, configuration, hidden::cuda::VkFFTLaunchParams{});
}

}  // namespace lamina::detail::vkfft
