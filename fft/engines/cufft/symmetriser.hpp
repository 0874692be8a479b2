// Gives cuFFT, which leaves other input undefined, a Hermitian spectrum with the same inverse as NumPy's.
#pragma once

#include "core/device/device_state.hpp"
#include "fft/planner/problem.hpp"

namespace lamina::detail::cufft {

class Symmetriser {
public:
    // For a complex-to-real problem with no obstacle. Builds the kernel.
    Symmetriser(DeviceState& device, const Problem& problem);

    void run(backend::Queue& queue, backend::Region spectrum) const;

private:
    backend::Kernel& kernel_;
    std::array<Index, 8> planes_{};  // as the kernel's Planes: four pairs of a length and a stride
    Launch launch_;
};

}  // namespace lamina::detail::cufft
