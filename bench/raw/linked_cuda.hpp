// The CUDA functions that VkFFT calls, forwarded to the loaded libraries, so that the benchmark links none of them.
#pragma once

#include <cuda_runtime_api.h>

#include <set>
#include <string>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/nvrtc.hpp"

// Each name hides the global function from code in this namespace.
namespace raw_cuda {

using lamina::backend::cuda::driver;
using lamina::backend::cuda::nvrtc;

template <auto table, auto member, class Signature>
struct Forwarder;

template <auto table, auto member, class Result, class... Parameters>
struct Forwarder<table, member, Result(Parameters...)> {
    Result operator()(Parameters... arguments) const { return (table().*member).unchecked(arguments...); }
};

#define LAMINA_FORWARD(table, name) \
    inline constexpr Forwarder<table, &std::remove_cvref_t<decltype(table())>::name, decltype(::name)> name {}

LAMINA_FORWARD(driver, cuDeviceGetAttribute);
LAMINA_FORWARD(driver, cuFuncSetAttribute);
LAMINA_FORWARD(driver, cuLaunchKernel);
LAMINA_FORWARD(driver, cuModuleGetFunction);
LAMINA_FORWARD(driver, cuModuleGetGlobal);
LAMINA_FORWARD(driver, cuModuleLoadDataEx);
LAMINA_FORWARD(driver, cuModuleUnload);
LAMINA_FORWARD(nvrtc, nvrtcCompileProgram);
LAMINA_FORWARD(nvrtc, nvrtcCreateProgram);
LAMINA_FORWARD(nvrtc, nvrtcDestroyProgram);
LAMINA_FORWARD(nvrtc, nvrtcGetCUBIN);
LAMINA_FORWARD(nvrtc, nvrtcGetCUBINSize);
LAMINA_FORWARD(nvrtc, nvrtcGetProgramLog);
LAMINA_FORWARD(nvrtc, nvrtcGetPTX);
LAMINA_FORWARD(nvrtc, nvrtcGetPTXSize);

#undef LAMINA_FORWARD

inline constexpr auto nvrtcGetErrorString = [](nvrtcResult result) { return nvrtc().error_name.unchecked(result); };

// VkFFT splits a grid of over 65,535 blocks into several launches, and version 1.2.26 sets each one's position by a
// copy on stream 0. lamina's streams are not ordered with that one, so the copy goes on the stream of the launches
// instead.
inline CUstream launch_stream = nullptr;
inline constexpr auto cuMemcpyHtoD = [](CUdeviceptr target, const void* source, std::size_t bytes) {
    static std::set<std::string> kept;  // the copy may read its source late, and there are few distinct values
    const char* constants = kept.emplace(static_cast<const char*>(source), bytes).first->data();
    return driver().cuMemcpyAsync.unchecked(target, reinterpret_cast<CUdeviceptr>(constants), bytes, launch_stream);
};

// The runtime's functions, by the driver's that they call. The two number their common errors alike.

template <class Call, class... Arguments>
cudaError_t as_runtime(const Call& call, Arguments... arguments) {
    return static_cast<cudaError_t>(call.unchecked(arguments...));
}

inline constexpr auto cudaMalloc = [](void** address, std::size_t bytes) {
    return as_runtime(driver().cuMemAlloc, reinterpret_cast<CUdeviceptr*>(address), bytes);
};
inline constexpr auto cudaFree = [](void* address) {
    return as_runtime(driver().cuMemFree, reinterpret_cast<CUdeviceptr>(address));
};
inline constexpr auto cudaDeviceSynchronize = [] { return as_runtime(driver().cuCtxSynchronize); };
inline constexpr auto cudaMemcpy = [](void* target, const void* source, std::size_t bytes, cudaMemcpyKind) {
    const cudaError_t result = as_runtime(driver().cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(target),
                                          reinterpret_cast<CUdeviceptr>(source), bytes, CU_STREAM_LEGACY);
    return result != cudaSuccess ? result : cudaDeviceSynchronize();
};
inline constexpr auto cudaEventCreate = [](CUevent* event) { return as_runtime(driver().cuEventCreate, event, 0U); };
inline constexpr auto cudaEventDestroy = [](CUevent event) { return as_runtime(driver().cuEventDestroy, event); };
inline constexpr auto cudaEventRecord = [](CUevent event, CUstream stream) {
    return as_runtime(driver().cuEventRecord, event, stream);
};
inline constexpr auto cudaEventSynchronize = [](CUevent event) {
    return as_runtime(driver().cuEventSynchronize, event);
};

}  // namespace raw_cuda
