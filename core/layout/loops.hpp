// A walk over two layouts of one shape, as the fewest nested loops.
#pragma once

#include <vector>

#include <lamina/detail/layout.hpp>

namespace lamina::detail {

// One axis of a pair of layouts. Strides are in bytes.
struct Loop {
    Index length = 1;
    Index input_stride = 0;
    Index output_stride = 0;

    auto operator<=>(const Loop&) const = default;
};

// Loops whose order and direction do not matter, and how far simplifying them has moved the two starting points.
struct LoopNest {
    std::vector<Loop> loops;  // outermost first
    Index input_shift = 0;
    Index output_shift = 0;
};

// Drops loops of length 1, turns round those that step backwards through the output, sorts by falling output stride,
// and merges neighbours that make one longer loop on both sides. No length is zero.
LoopNest simplified(std::vector<Loop> loops);

}  // namespace lamina::detail
