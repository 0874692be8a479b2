// The functions of cuFFT that lamina calls, loaded at run time.
#pragma once

#include <cufft.h>

#include "backends/cuda/shared_library.hpp"

// Throws OutOfMemory or BackendError, with the call and the code by name.
template <>
[[noreturn]] void lamina::backend::cuda::throw_failure(cufftResult result, const char* call);

namespace lamina::detail::cufft {

// A call throws if it fails. All need a ContextGuard.
struct Library {
    backend::cuda::SharedLibrary library;

    LAMINA_CUDA_FUNCTION(cufftCreate);
    LAMINA_CUDA_FUNCTION(cufftDestroy);
    LAMINA_CUDA_FUNCTION(cufftSetAutoAllocation);
    LAMINA_CUDA_FUNCTION(cufftMakePlanMany64);
    LAMINA_CUDA_FUNCTION(cufftSetStream);
    LAMINA_CUDA_FUNCTION(cufftSetWorkArea);
    LAMINA_CUDA_FUNCTION(cufftExecC2C);
    LAMINA_CUDA_FUNCTION(cufftExecR2C);
    LAMINA_CUDA_FUNCTION(cufftExecC2R);
    LAMINA_CUDA_FUNCTION(cufftExecZ2Z);
    LAMINA_CUDA_FUNCTION(cufftExecD2Z);
    LAMINA_CUDA_FUNCTION(cufftExecZ2D);
};

// The newest cuFFT that the driver can run. Throws Unsupported, with the reason, where there is none.
const Library& library();

}  // namespace lamina::detail::cufft
