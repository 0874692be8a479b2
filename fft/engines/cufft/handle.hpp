// Owns one of cuFFT's plans.
#pragma once

#include "backends/cuda/context.hpp"
#include "core/device/backend.hpp"
#include "fft/engines/cufft/library.hpp"
#include "fft/planner/problem.hpp"

namespace lamina::detail::cufft {

class Handle final : public backend::Resource {
public:
    // For a problem with no obstacle. It has no work area of its own.
    Handle(CUcontext context, const Problem& problem);
    ~Handle() override;

    std::size_t work_bytes() const { return work_bytes_; }

    // The stream and the work area are state of the plan, so only one thread at a time may call this.
    void execute(CUstream stream, CUdeviceptr input, CUdeviceptr output, CUdeviceptr work_area) const;

private:
    Handle(CUcontext context, cufftType type, int direction);

    CUcontext context_;
    cufftType type_;
    int direction_;
    cufftHandle plan_ = 0;
    std::size_t work_bytes_ = 0;
};

}  // namespace lamina::detail::cufft
