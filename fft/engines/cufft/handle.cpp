// Makes, runs and destroys a plan of cuFFT.
#include "fft/engines/cufft/handle.hpp"

#include <atomic>
#include <cstdlib>

#include "core/support/large_stack.hpp"
#include "fft/engines/cufft/layout.hpp"

namespace lamina::detail::cufft {
namespace {

using backend::cuda::ContextGuard;

cufftType type_of(const Problem& problem) {
    const bool is_single = problem.precision == Precision::f32;
    if (problem.kind == TransformKind::real_to_complex) return is_single ? CUFFT_R2C : CUFFT_D2Z;
    if (problem.kind == TransformKind::complex_to_real) return is_single ? CUFFT_C2R : CUFFT_Z2D;
    return is_single ? CUFFT_C2C : CUFFT_Z2Z;
}

std::atomic<bool> process_is_ending = false;

// cuFFT's own static objects are made at its first use, and so are destroyed before a static Plan that is older.
// A handler that is registered after that use runs before they go.
void watch_for_exit() {
    [[maybe_unused]] static const int registered = std::atexit([] { process_is_ending = true; });
}

// Becomes the pointer that each of cuFFT's functions takes.
struct AnyPointer {
    CUdeviceptr address;

    template <class T>
    operator T*() const {
        return reinterpret_cast<T*>(address);
    }
};

}  // namespace

// Once this has returned, the destructor runs even if planning throws.
Handle::Handle(CUcontext context, cufftType type, int direction)
    : context_(context), type_(type), direction_(direction) {
    const ContextGuard guard(context_);
    library().cufftCreate(&plan_);
}

Handle::Handle(CUcontext context, const Problem& problem)
    : Handle(context, type_of(problem), problem.direction == fft::Direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE) {
    AdvancedLayout layout = advanced_layout(problem);
    const ContextGuard guard(context_);
    library().cufftSetAutoAllocation(plan_, 0);
    run_on_large_stack([&] {
        library().cufftMakePlanMany64(plan_, static_cast<int>(layout.lengths.size()), layout.lengths.data(),
                                      layout.input.embed.data(), layout.input.stride, layout.input.distance,
                                      layout.output.embed.data(), layout.output.stride, layout.output.distance, type_,
                                      layout.batch, &work_bytes_);
    });
    watch_for_exit();
}

Handle::~Handle() {
    if (process_is_ending) return;
    if (const ContextGuard guard{context_, std::nothrow}) library().cufftDestroy.unchecked(plan_);
}

void Handle::execute(CUstream stream, CUdeviceptr input, CUdeviceptr output, CUdeviceptr work_area) const {
    const Library& cufft = library();
    const ContextGuard guard(context_);
    cufft.cufftSetStream(plan_, stream);
    if (work_bytes_ > 0) cufft.cufftSetWorkArea(plan_, AnyPointer{work_area});

    const AnyPointer from{input};
    const AnyPointer to{output};
    switch (type_) {
        case CUFFT_C2C:
            return cufft.cufftExecC2C(plan_, from, to, direction_);
        case CUFFT_Z2Z:
            return cufft.cufftExecZ2Z(plan_, from, to, direction_);
        case CUFFT_R2C:
            return cufft.cufftExecR2C(plan_, from, to);
        case CUFFT_D2Z:
            return cufft.cufftExecD2Z(plan_, from, to);
        case CUFFT_C2R:
            return cufft.cufftExecC2R(plan_, from, to);
        case CUFFT_Z2D:
            return cufft.cufftExecZ2D(plan_, from, to);
    }
}

}  // namespace lamina::detail::cufft
