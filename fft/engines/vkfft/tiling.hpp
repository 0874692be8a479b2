// Covers all the lines along one axis with one or two shapes of tile. Pure.
#pragma once

#include <vector>

#include "fft/engines/vkfft/target.hpp"
#include "fft/engines/vkfft/tile.hpp"

namespace lamina::detail::vkfft {

// The transform of every line along one axis.
struct Sweep {
    Tile line;  // a single row
    Loop along;
    LoopNest across;
    // Axes along which real rows may be paired: those whose rows end up in one transform anyway.
    std::vector<Loop> pairable;
};

struct Tiling {
    Tile tile;
    LoopNest repeats;
};

// The bulk, then what is left over. Empty if the lines are neither rows nor columns.
std::vector<Tiling> tilings_of(const Sweep& sweep, const Target& target);

}  // namespace lamina::detail::vkfft
