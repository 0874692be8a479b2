// Extends a kernel that VkFFT wrote for one tile, so that it walks over many and scales what it stores. Pure.
//
// This takes the place of VkFFT's launch offsets, which 1.2.26 and 1.3.4 cut to 32 bits, round down to whole
// elements, and apply to the wrong buffer in a long complex-to-real transform.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "fft/engines/vkfft/recording.hpp"
#include "fft/engines/vkfft/schedule.hpp"

namespace lamina::detail::vkfft {

// The kernel's argument of that name: see tile_walk.cl.
struct TileWalk {
    using PerLoop = std::array<Index, max_loops>;

    Index first_tile = 0;
    PerLoop periods{};
    Index input_offset = 0;
    PerLoop input_steps{};
    Index output_offset = 0;
    PerLoop output_steps{};
};

// `nest` has at most max_loops loops.
TileWalk walk_over(const LoopNest& nest);

// These throw Unsupported if the text is not in the form that VkFFT 1.2.26 to 1.3.4 give it.

std::size_t parameter_count(const KernelSource& kernel);
// A whole program, in which each block along z does one tile. After VkFFT's own parameters the kernel takes a TileWalk
// and, if `scale` is given, a factor of that precision.
std::string walking_program(const KernelSource& kernel, std::optional<Precision> scale);

}  // namespace lamina::detail::vkfft
