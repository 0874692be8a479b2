// Planning a walk.
#include "core/transfer/walk.hpp"

#include <cstdlib>

#include "core/layout/extent.hpp"

namespace lamina::detail {

Index Walk::run_count() const {
    Index count = 1;
    for (const Loop& loop : loops) count *= loop.length;
    return count;
}

std::optional<std::size_t> Walk::crossing_loop() const {
    // Below these a tile is mostly empty, or a run fills a cache line by itself.
    constexpr Index shortest_side = 8;
    constexpr Index longest_run = 32;
    if (loops.size() < 2 || run_bytes > longest_run || loops.back().length < shortest_side) return std::nullopt;

    std::optional<std::size_t> crossing;
    Index smallest_stride = std::abs(loops.back().input_stride);
    for (std::size_t at = 0; at + 1 < loops.size(); ++at) {
        const Index stride = std::abs(loops[at].input_stride);
        if (stride != 0 && stride < smallest_stride && loops[at].length >= shortest_side) {
            smallest_stride = stride;
            crossing = at;
        }
    }
    return crossing;
}

Walk plan_walk(const Layout& source, const Layout& target) {
    if (is_contiguous(source) && is_contiguous(target)) return {{}, element_count(target.shape) * target.element_size};

    std::vector<Loop> axes;
    axes.reserve(target.shape.size());
    for (Index axis = 0; axis < rank_of(target); ++axis) {
        axes.push_back({target.shape[axis], source.strides[axis], target.strides[axis]});
    }
    LoopNest nest = simplified(std::move(axes));
    Walk walk{std::move(nest.loops), target.element_size, nest.input_shift, nest.output_shift};
    if (!walk.loops.empty() && walk.loops.back().input_stride == walk.run_bytes &&
        walk.loops.back().output_stride == walk.run_bytes) {
        walk.run_bytes *= walk.loops.back().length;
        walk.loops.pop_back();
    }
    return walk;
}

}  // namespace lamina::detail
