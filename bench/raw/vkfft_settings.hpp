// What raw VkFFT is told on any backend. Each backend compiles VkFFT's types anew, so they are template arguments.
#pragma once

#include <cstdint>
#include <string>

#include "bench/raw/engines.hpp"

namespace lamina::bench {

// The spectrum is VkFFT's `buffer` and the signal its `inputBuffer`, except in a complex inverse: that reads
// `inputBuffer`, as a forward transform does.
inline bool signal_is_input_buffer(const DenseTransform& transform) {
    return transform.is_real || transform.direction == fft::Direction::forward;
}

inline int vkfft_sign(const DenseTransform& transform) {
    return transform.direction == fft::Direction::forward ? -1 : 1;
}

// Everything but the device and the buffers. What a transform does not dictate stays at VkFFT's default.
template <class Configuration>
Configuration vkfft_settings(const DenseTransform& transform) {
    if (transform.is_real && transform.inner > 1) throw Unsupported("its real axis must be the last");
    Configuration settings{};
    std::uint64_t stride = 1;
    const auto add_axis = [&](Index length) {
        stride *= length;
        settings.size[settings.FFTdim] = length;
        settings.inputBufferStride[settings.FFTdim++] = stride;
    };
    if (transform.inner > 1) {
        add_axis(transform.inner);
        settings.omitDimension[0] = 1;
    }
    for (Index axis = std::ssize(transform.lengths); axis-- > 0;) add_axis(transform.lengths[axis]);
    settings.numberBatches = transform.batch;
    settings.doublePrecision = transform.is_double;
    settings.performR2C = transform.is_real;
    settings.isInputFormatted = 1;
    if (transform.direction == fft::Direction::forward) {
        settings.makeForwardPlanOnly = 1;
    } else {
        settings.makeInversePlanOnly = 1;
        settings.inverseReturnToInputBuffer = transform.is_real;
    }
    return settings;
}

inline void require_vkfft_success(int result) {
    if (result != 0) throw Unsupported("VkFFT gave the error " + std::to_string(result));
}

}  // namespace lamina::bench
