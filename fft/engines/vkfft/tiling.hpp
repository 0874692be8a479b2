// Covers all the lines along one axis with a grid of tiles of one shape. Pure.
#pragma once

#include <optional>
#include <vector>

#include "fft/engines/vkfft/target.hpp"
#include "fft/engines/vkfft/tile.hpp"

namespace lamina::detail::vkfft {

// All the lines that are transformed along one axis.
struct AxisLines {
    Tile line;  // a single row
    Loop along;
    LoopNest across;
    // The other transformed axes. Two real rows may be transformed as a pair only along one of these, since a pair
    // shares its NaNs, which must not pass from one transform of a batch to another.
    std::vector<Loop> pairable;
};

struct TileGrid {
    Tile tile;
    LoopNest repeats;  // its shifts lead from element (0, ..., 0) to the first tile
    // If the lines do not divide into tiles, the last tile of the innermost loop has only this many. Else 0.
    Index lines_in_last = 0;
};

// None if the lines are neither rows nor columns.
std::optional<TileGrid> grid_of(const AxisLines& lines, const Target& target);

}  // namespace lamina::detail::vkfft
