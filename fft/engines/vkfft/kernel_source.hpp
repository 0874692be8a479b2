// Extends a kernel that VkFFT wrote for one tile, so that it does a whole grid, scales what it stores, and loads
// and stores through formulas. Pure.
//
// This takes the place of VkFFT's launch offsets, which 1.2.26 and 1.3.4 cut to 32 bits, round down to whole
// elements, and apply to the wrong buffer in a long complex-to-real transform.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "fft/engines/vkfft/decomposition.hpp"
#include "fft/engines/vkfft/recording.hpp"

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
    Index row_tiles = 1;
    Index input_end = 0;
    Index output_end = 0;
};

// `nest` has at most max_loops loops.
TileWalk walk_over(const LoopNest& nest);

// These throw Unsupported if the text is not in the form that VkFFT 1.2.26 to 1.3.4 give it.

std::size_t parameter_count(const KernelSource& kernel);

// A formula, as formula_access.hpp writes it.
struct FormulaText {
    std::string definitions;  // of FORMULA_LOAD or FORMULA_STORE, and of all that it needs
    std::string parameters;   // each after a comma
    bool is_real = false;
};

struct FormulaTexts {
    std::string_view prelude = {};  // the backend's
    Precision precision = Precision::f32;
    std::optional<FormulaText> load = {};
    std::optional<FormulaText> store = {};
};

// What a kernel does beyond VkFFT's transform.
struct Extensions {
    // It multiplies what it stores by a factor of this precision.
    std::optional<Precision> scale = {};
    // It skips the elements that a partial tile lacks. These are the periods of tile_walk.cl, of the input and the
    // output.
    std::optional<std::array<Index, 2>> partial_periods = {};
    // It evaluates these where VkFFT would touch memory.
    FormulaTexts formulas = {};
};

// A whole program, to be launched along x alone. After VkFFT's own parameters the kernel takes a TileWalk, the factor
// if it scales, and the parameters of its load and of its store.
std::string walking_program(const Pass& pass, const Extensions& extensions);

}  // namespace lamina::detail::vkfft
