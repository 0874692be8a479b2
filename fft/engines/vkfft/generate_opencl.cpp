// VkFFT's generator for OpenCL, with the driver's functions hidden by ones that record.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstring>

#include "fft/engines/vkfft/generate.hpp"
#include "fft/engines/vkfft/system_headers.hpp"

// A namespace for each language, since VkFFT's types have the same names and different sizes. What hides a function
// is an object, which also turns off the argument-dependent lookup that would find the driver's.
namespace lamina::detail::vkfft::hidden::opencl {

inline constexpr auto clGetDeviceInfo = [](cl_device_id, cl_device_info name, std::size_t, void* value, auto) {
    const Target& target = Recorder::current().target();
    const auto answer = [&](const auto& result) {
        std::memcpy(value, &result, sizeof(result));
        return CL_SUCCESS;
    };
    const auto size = [](Index count) { return static_cast<std::size_t>(count); };
    const Size3 threads = target.limits.max_threads;
    switch (name) {
        case CL_DEVICE_VENDOR_ID:
            return answer(cl_uint{target.vendor});
        case CL_DEVICE_LOCAL_MEM_SIZE:
            return answer(cl_ulong{target.limits.shared_bytes});
        case CL_DEVICE_MAX_WORK_GROUP_SIZE:
            return answer(size(target.limits.max_threads_per_block));
        case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
            return answer(cl_uint{3});
        case CL_DEVICE_MAX_WORK_ITEM_SIZES:
            return answer(std::array{size(threads.x), size(threads.y), size(threads.z)});
        default:
            return CL_INVALID_VALUE;
    }
};

inline constexpr auto clCreateBuffer = [](cl_context, cl_mem_flags, std::size_t bytes, const void* contents,
                                          cl_int* status) {
    Recorder::MemoryHandle& table = Recorder::current().allocate(bytes);
    if (contents != nullptr) Recorder::current().upload(table, {static_cast<const std::byte*>(contents), bytes});
    *status = CL_SUCCESS;
    return reinterpret_cast<cl_mem>(&table);
};

inline constexpr auto clEnqueueWriteBuffer = [](cl_command_queue, cl_mem table, cl_bool, std::size_t, std::size_t bytes,
                                                const void* contents, auto...) {
    Recorder::current().upload(memory_of(table), {static_cast<const std::byte*>(contents), bytes});
    return CL_SUCCESS;
};

inline constexpr auto clCreateCommandQueue = [](cl_context, cl_device_id, auto, cl_int* status) {
    *status = CL_SUCCESS;
    return cl_command_queue{};
};

inline constexpr auto clCreateProgramWithSource = [](cl_context, cl_uint, const char** text, auto, cl_int* status) {
    Recorder::current().begin_program(*text);
    *status = CL_SUCCESS;
    return cl_program{};
};

inline constexpr auto clCreateKernel = [](cl_program, const char* name, cl_int* status) {
    *status = CL_SUCCESS;
    return reinterpret_cast<cl_kernel>(&Recorder::current().take_kernel(name));
};

inline constexpr auto clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t, const void* value) {
    kernel_of(kernel).arguments.at(index) = memory_of(*static_cast<const cl_mem*>(value)).slot;
    return CL_SUCCESS;
};

inline constexpr auto clEnqueueNDRangeKernel = [](cl_command_queue, cl_kernel kernel, cl_uint, auto,
                                                  const std::size_t* global, const std::size_t* local, auto...) {
    const auto threads = [&](int axis) { return static_cast<Index>(local[axis]); };
    const auto blocks = [&](int axis) { return static_cast<Index>(global[axis] / local[axis]); };
    Recorder::current().launch(kernel_of(kernel),
                               {{blocks(0), blocks(1), blocks(2)}, {threads(0), threads(1), threads(2)}});
    return CL_SUCCESS;
};

inline constexpr auto clEnqueueReadBuffer = [](auto...) { return CL_INVALID_OPERATION; };
inline constexpr auto clCreateProgramWithBinary = succeed<cl_program>;
inline constexpr auto clBuildProgram = succeed<cl_int>;
inline constexpr auto clGetProgramBuildInfo = succeed<cl_int>;
inline constexpr auto clGetProgramInfo = succeed<cl_int>;
inline constexpr auto clFinish = succeed<cl_int>;
inline constexpr auto clReleaseCommandQueue = succeed<cl_int>;
inline constexpr auto clReleaseKernel = succeed<cl_int>;
inline constexpr auto clReleaseMemObject = succeed<cl_int>;
inline constexpr auto clReleaseProgram = succeed<cl_int>;

#define VKFFT_BACKEND 3
#include <vkFFT.h>

}  // namespace lamina::detail::vkfft::hidden::opencl

namespace lamina::detail::vkfft {

Recording record_opencl(const Tile& tile, const Target& target) {
    cl_device_id device = nullptr;
    cl_context context = nullptr;
    cl_command_queue queue = nullptr;
    hidden::opencl::VkFFTConfiguration configuration{};
    configuration.device = &device;
    configuration.context = &context;
    hidden::opencl::VkFFTLaunchParams parameters{};
    parameters.commandQueue = &queue;
    return generate<hidden::opencl::VkFFTApplication>(tile, target, configuration, parameters);
}

}  // namespace lamina::detail::vkfft
