// How the elements of one pass are cut into tiles, each the work of one CPU task or one group of GPU threads.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/layout/loops.hpp"
#include "core/support/arithmetic.hpp"

namespace lamina::detail {

enum class Processor { cpu, gpu };

// The threads of a GPU's block.
inline constexpr Index block_threads = 256;
// The most running results that a CPU task holds. With fewer, a sum down the columns reads too little of each row for
// the processor to prefetch.
inline constexpr Index max_accumulators = 4096;
// The most terms that one running result takes in a row. Longer reductions go on in further passes over the partial
// results, which makes a tree, and bounds the rounding error of a sum at a few times this many ulp.
inline constexpr Index max_terms = 128;

// A tile is up to x_span by y_span elements at one position of the outer axes. Tiles are numbered along x first.
//
// Along an axis that the pass reduces, each tile gives one result, and the output's stride steps from tile to tile.
struct Tiling {
    Axis x;
    Axis y;
    std::vector<Axis> outer;    // fastest first; at least one
    std::vector<Index> shifts;  // from each operand's element (0, ..., 0) to where the first tile starts
    Index x_span = 1;
    Index y_span = 1;
    // The elements of a tile that are worked on side by side, by threads or in accumulators. Powers of two.
    Index x_lanes = 1;
    Index y_lanes = 1;
    Index group = 1;  // the neighbours along x that a GPU's thread takes at once, to move them in one access
    bool reduces_x = false;
    bool reduces_y = false;  // true of every reduction

    Index x_tiles() const { return divide_up(x.length, x_span); }
    Index y_tiles() const { return divide_up(y.length, y_span); }
    Index tile_count() const;
    // An operand's step along x in elements, if it is -1, 0 or 1. A CPU vectorises only steps that are part of its
    // code.
    std::optional<int> known_step(std::size_t operand, Index element_bytes) const;
};

enum class TileShape {
    rows,    // as long as may be along x
    square,  // for operands of which some are dense along x and some along y, as in a transpose
};

// With the first axis of the nest as x and the second as y. Here and below, no axis has length 0.
Tiling tiling_along(AxisNest nest, Processor processor, TileShape shape = TileShape::rows);

// With the x and y that suit a simplified nest.
Tiling map_tiling(AxisNest nest, Processor processor);

// Gives each thread of a GPU `group` neighbours at a time.
void take_in_groups(Tiling& tiling, Index group);

// Whether the input of a copy is denser along y than along x.
inline bool transposes(const Tiling& tiling) { return distance(tiling.y, 1) < std::abs(tiling.x.strides[1]); }

// One pass of a reduction.
struct ReductionPass {
    Tiling tiling;
    // Empty if the pass gives the final results. Otherwise it writes partial ones to a packed array of this shape,
    // and the next pass reduces those into the output, laid out as `next_output`.
    Shape partial_shape;
    Layout next_output;
};

// The layouts have one shape. The first is the output's, broadcast along the axes to reduce. A GPU's threads take
// `group` neighbours at a time if the reduction runs along dense rows.
ReductionPass reduction_pass(std::span<const Layout> operands, Processor processor, Index group = 1);

}  // namespace lamina::detail
