// VkFFT's passes for a whole decomposition, each pointed at the memory and the loops of its grid.
#pragma once

#include <vector>

#include "fft/engines/vkfft/launch.hpp"
#include "fft/engines/vkfft/tables.hpp"

namespace lamina::detail::vkfft {

struct PlacedPass {
    Pass pass;
    Store source;
    Store target;
    bool reads_input;  // the transform's own input, and not what an earlier pass left there
    Extensions extensions;
    TileWalk walk;
    Index tile_count;
    std::vector<backend::Region> tables;
    double scale;

    TileLaunch built(const Toolchain& toolchain) const {
        return {toolchain, pass, extensions, walk, tile_count, tables, scale};
    }
};

struct Passes {
    std::vector<PlacedPass> in_order;
    std::vector<Tables> tables;  // which the launches need for as long as they run
    std::size_t table_bytes = 0;
    Index scratch_bytes = 0;
};

// Fills the tables, and builds no pass. Blocks.
Passes passes_of(const Decomposition& decomposition, const Toolchain& toolchain);

}  // namespace lamina::detail::vkfft
