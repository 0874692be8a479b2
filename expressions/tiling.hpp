// How the elements of one pass are cut into tiles, each the work of one CPU task or one group of GPU threads.
#pragma once

#include <span>
#include <vector>

#include <lamina/detail/layout.hpp>

#include "core/support/arithmetic.hpp"

namespace lamina::detail::expressions {

// One loop over the operands, of which the first is the output.
struct Axis {
    Index length = 1;
    std::vector<Index> strides;  // in bytes, for each operand
};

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
// A pass that reduces always does so along y, and along x if it says so. Each tile then gives one result for that
// axis, and the output's stride steps from tile to tile.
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
    bool reduces_x = false;

    Index x_tiles() const { return divide_up(x.length, x_span); }
    Index y_tiles() const { return divide_up(y.length, y_span); }
    Index tile_count() const;
};

// The layouts, the output's first, have one shape, and it has elements.
Tiling assignment_tiling(std::span<const Layout> operands, Processor processor);

// The same, with the output broadcast along the axes to reduce.
struct ReductionPass {
    Tiling tiling;
    // Empty if the pass gives the final results. Otherwise it writes partial ones to a packed array of this shape,
    // and the next pass reduces those into the output, laid out as `next_output`.
    Shape partial_shape;
    Layout next_output;
};
ReductionPass reduction_pass(std::span<const Layout> operands, Processor processor);

}  // namespace lamina::detail::expressions
