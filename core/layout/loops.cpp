// Simplifying a nest of loops.
#include "core/layout/loops.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "core/support/arithmetic.hpp"

namespace lamina::detail {
namespace {

bool continues(const Axis& inner, const Axis& outer) {
    return std::equal(inner.strides.begin(), inner.strides.end(), outer.strides.begin(),
                      [&](Index step, Index next) { return checked_product(step, inner.length) == next; });
}

}  // namespace

AxisNest nest_of(std::span<const Layout> operands) {
    const Shape& shape = operands.front().shape;
    AxisNest nest{std::vector<Axis>(shape.size()), std::vector<Index>(operands.size())};
    for (Index index = -1; Axis & axis : nest.axes) {
        axis = {shape[index], nest.shifts};
        std::ranges::transform(operands, axis.strides.begin(),
                               [&](const Layout& layout) { return layout.strides[index]; });
        --index;
    }
    return nest;
}

AxisNest nest_of(std::span<const Loop> outermost_first) {
    AxisNest nest{{}, {0, 0}};
    for (auto loop = outermost_first.rbegin(); loop != outermost_first.rend(); ++loop) {
        nest.axes.push_back({loop->length, {loop->output_stride, loop->input_stride}});
    }
    return nest;
}

Index distance(const Axis& axis, std::size_t operand) {
    return axis.strides[operand] == 0 ? std::numeric_limits<Index>::max() : std::abs(axis.strides[operand]);
}

AxisNest simplified(AxisNest nest, std::size_t lead) {
    std::vector<Axis>& axes = nest.axes;
    std::erase_if(axes, [](const Axis& axis) { return axis.length == 1; });
    for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
        if (axis->strides[lead] < 0) {
            for (std::size_t operand = 0; operand < nest.shifts.size(); ++operand) {
                nest.shifts[operand] += (axis->length - 1) * axis->strides[operand];
                axis->strides[operand] *= -1;
            }
        }
        const auto is_slower = [&](const Axis& other) { return distance(other, lead) > distance(*axis, lead); };
        std::rotate(std::find_if(axes.begin(), axis, is_slower), axis, axis + 1);
    }
    for (auto inner = axes.begin(); (inner = std::adjacent_find(inner, axes.end(), continues)) != axes.end();) {
        inner->length *= inner[1].length;
        axes.erase(inner + 1);
    }
    return nest;
}

LoopNest simplified(const std::vector<Loop>& loops) {
    const AxisNest nest = simplified(nest_of(loops));
    LoopNest result{{}, nest.shifts[1], nest.shifts[0]};
    for (auto axis = nest.axes.rbegin(); axis != nest.axes.rend(); ++axis) {
        result.loops.push_back({axis->length, axis->strides[1], axis->strides[0]});
    }
    return result;
}

Index iteration_count(std::span<const Loop> loops) {
    Index count = 1;
    for (const Loop& loop : loops) count *= loop.length;
    return count;
}

Layout layout_of(std::span<const Loop> loops, Side side, Index element_size, Index offset) {
    Layout layout{.shape = {}, .strides = {}, .offset = offset, .element_size = element_size};
    for (const Loop& loop : loops) {
        if (loop.length == 1) continue;
        layout.shape.push_back(loop.length);
        layout.strides.push_back(stride_of(loop, side));
    }
    return layout;
}

}  // namespace lamina::detail
