// Simplifying a nest of loops.
#include "core/layout/loops.hpp"

#include <algorithm>
#include <cstdlib>

namespace lamina::detail {

LoopNest simplified(std::vector<Loop> loops) {
    LoopNest nest;
    std::erase_if(loops, [](const Loop& loop) { return loop.length == 1; });
    for (Loop& loop : loops) {
        if (loop.output_stride >= 0) continue;
        nest.input_shift += (loop.length - 1) * loop.input_stride;
        nest.output_shift += (loop.length - 1) * loop.output_stride;
        loop = {loop.length, -loop.input_stride, -loop.output_stride};
    }
    std::ranges::sort(loops, std::greater{},
                      [](const Loop& loop) { return std::pair(loop.output_stride, std::abs(loop.input_stride)); });

    std::size_t kept = 0;
    for (const Loop inner : loops) {
        Loop* outer = kept > 0 ? &loops[kept - 1] : nullptr;
        if (outer != nullptr && outer->input_stride == inner.length * inner.input_stride &&
            outer->output_stride == inner.length * inner.output_stride) {
            *outer = {outer->length * inner.length, inner.input_stride, inner.output_stride};
        } else {
            loops[kept++] = inner;
        }
    }
    loops.resize(kept);
    nest.loops = std::move(loops);
    return nest;
}

}  // namespace lamina::detail
