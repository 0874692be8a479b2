// Devices and problems for the tests of the VkFFT engine's pure parts.
#pragma once

#include "fft/engines/vkfft/decomposition.hpp"
#include "tests/support/catch.hpp"

namespace lamina::detail::vkfft {

inline backend::LaunchLimits limits_with(std::size_t local_kib) {
    return {{1 << 30, 65535, 65535}, {1024, 1024, 64}, 1024, local_kib << 10};
}

inline Target gpu(std::size_t local_kib = 32, std::uint32_t vendor = 0) {
    return opencl_target(limits_with(local_kib), {"A platform", "OpenCL 3.0", vendor, false});
}

// In single precision.
inline Problem problem_of(TransformKind kind, std::vector<Loop> axes, std::vector<Loop> batch = {}) {
    const bool is_inverse = kind == TransformKind::complex_to_real;
    return {kind, Precision::f32, is_inverse ? fft::Direction::inverse : fft::Direction::forward, std::move(axes),
            std::move(batch)};
}

}  // namespace lamina::detail::vkfft
