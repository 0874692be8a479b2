// Choosing the loops of a pass and the size of its tiles. Nothing here depends on the number of threads or on an
// address, so neither do the bits of a reduction.
#include "expressions/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

namespace lamina::detail::expressions {
namespace {

constexpr Index cpu_tile_elements = 16384;
constexpr Index cpu_shortest_row = 12;    // below this, vectors are better laid along another axis
constexpr Index cpu_crossing_span = 128;  // of x, when a tile's cache lines are shared along y
constexpr Index cpu_row_accumulators = 256;
constexpr Index gpu_elements_per_thread = 8;
constexpr Index gpu_warp = 32;
constexpr Index gpu_threads_to_fill = 1 << 18;
constexpr Index cache_line_bytes = 64;

using Loops = std::vector<Axis>;  // fastest first

// How far apart an operand's elements are along an axis. An axis that it is broadcast along counts as the slowest.
Index distance(const Axis& axis, std::size_t operand) {
    return axis.strides[operand] == 0 ? std::numeric_limits<Index>::max() : std::abs(axis.strides[operand]);
}

bool continues(const Axis& inner, const Axis& outer) {
    return std::equal(inner.strides.begin(), inner.strides.end(), outer.strides.begin(),
                      [&](Index step, Index next) { return checked_product(step, inner.length) == next; });
}

// The fewest loops, which walk forwards through operand `lead` in the order of its memory.
Loops loops_of(std::span<const Layout> operands, std::size_t lead, std::vector<Index>& shifts) {
    shifts.assign(operands.size(), 0);
    Loops loops;
    for (auto index = static_cast<Index>(operands[0].shape.size()) - 1; index >= 0; --index) {
        Axis axis{operands[0].shape[index], {}};
        if (axis.length == 1) continue;
        const bool turn_round = operands[lead].strides[index] < 0;
        axis.strides.reserve(operands.size());
        for (std::size_t operand = 0; operand < operands.size(); ++operand) {
            const Index stride = operands[operand].strides[index];
            if (turn_round) shifts[operand] += stride * (axis.length - 1);
            axis.strides.push_back(turn_round ? -stride : stride);
        }
        const auto slower = std::find_if(loops.begin(), loops.end(), [&](const Axis& other) {
            return distance(other, lead) > distance(axis, lead);
        });
        loops.insert(slower, std::move(axis));
    }

    for (std::size_t inner = 0; inner + 1 < loops.size();) {
        if (continues(loops[inner], loops[inner + 1])) {
            loops[inner].length *= loops[inner + 1].length;
            loops.erase(loops.begin() + static_cast<Index>(inner) + 1);
        } else {
            ++inner;
        }
    }
    return loops;
}

// Removes a loop from the list, or gives one of length 1 for the list's end.
Axis take(Loops& loops, Loops::iterator position, std::size_t operands) {
    if (position == loops.end()) return {1, std::vector<Index>(operands, 0)};
    Axis axis = std::move(*position);
    loops.erase(position);
    return axis;
}

Loops::iterator row_axis(Loops& loops, Processor processor) {
    if (processor == Processor::gpu) return loops.begin();
    const auto long_enough =
        std::find_if(loops.begin(), loops.end(), [](const Axis& axis) { return axis.length >= cpu_shortest_row; });
    return long_enough == loops.end() ? loops.begin() : long_enough;
}

// The axis along which an operand is dense though it is not along x, as in a transpose. A tile should span both.
Loops::iterator crossing_axis(const Axis& x, Loops& loops) {
    for (std::size_t operand = 0; operand < x.strides.size(); ++operand) {
        const auto nearest = std::min_element(loops.begin(), loops.end(), [&](const Axis& first, const Axis& second) {
            return distance(first, operand) < distance(second, operand);
        });
        if (nearest != loops.end() && x.strides[operand] != 0 &&
            distance(*nearest, operand) < std::min(distance(x, operand), cache_line_bytes)) {
            return nearest;
        }
    }
    return loops.end();
}

Index lanes_for(Index length, Index most) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::min(length, most))));
}

// Gives each lane up to `terms` elements, as many as `x_terms` of them along x.
void set_spans(Tiling& tiling, Index x_terms, Index terms) {
    tiling.x_span = std::min(tiling.x.length, tiling.x_lanes * x_terms);
    tiling.y_span = std::min(tiling.y.length, tiling.y_lanes * (terms / divide_up(tiling.x_span, tiling.x_lanes)));
}

void set_gpu_lanes(Tiling& tiling, bool prefers_square) {
    const Index widest =
        prefers_square ? std::clamp(block_threads / tiling.y.length, gpu_warp, 2 * gpu_warp) : block_threads;
    tiling.x_lanes = lanes_for(tiling.x.length, widest);
    tiling.y_lanes = lanes_for(tiling.y.length, block_threads / tiling.x_lanes);
}

void set_outer(Tiling& tiling, Loops loops) {
    tiling.outer = std::move(loops);
    if (tiling.outer.empty()) tiling.outer.push_back({1, std::vector<Index>(tiling.shifts.size(), 0)});
}

// The input that has the most elements of its own, and so the most memory to read.
std::size_t largest_input(std::span<const Layout> operands) {
    std::size_t largest = 0;
    Index most = 0;
    for (std::size_t operand = 1; operand < operands.size(); ++operand) {
        const Layout& layout = operands[operand];
        Index count = 1;
        for (Index axis = 0; axis < static_cast<Index>(layout.shape.size()); ++axis) {
            if (layout.strides[axis] != 0) count *= layout.shape[axis];
        }
        if (count > most) largest = operand;
        most = std::max(most, count);
    }
    return largest;
}

bool is_reduced(const Axis& axis) { return axis.strides[0] == 0; }

// If results are left to combine, points the output at a packed array of them, and describes the pass after.
ReductionPass with_partials(Tiling tiling, const Layout& output) {
    std::vector<std::pair<Axis*, Index>> results{{&tiling.x, tiling.reduces_x ? tiling.x_tiles() : tiling.x.length},
                                                 {&tiling.y, tiling.y_tiles()}};
    for (Axis& axis : tiling.outer) results.emplace_back(&axis, axis.length);
    std::erase_if(results, [](const auto& entry) { return entry.second == 1; });
    if (std::none_of(results.begin(), results.end(), [](const auto& entry) { return is_reduced(*entry.first); })) {
        return {std::move(tiling), {}, {}};
    }

    Layout next{
        .shape = {}, .strides = {}, .offset = output.offset + tiling.shifts[0], .element_size = output.element_size};
    for (auto entry = results.rbegin(); entry != results.rend(); ++entry) {
        next.shape.push_back(entry->second);
        next.strides.push_back(entry->first->strides[0]);
    }
    Index stride = output.element_size;
    for (const auto& [axis, count] : results) {
        axis->strides[0] = stride;
        stride *= count;
    }
    tiling.shifts[0] = 0;
    return {std::move(tiling), next.shape, next};
}

}  // namespace

Index Tiling::tile_count() const {
    Index count = x_tiles() * y_tiles();
    for (const Axis& axis : outer) count *= axis.length;
    return count;
}

Tiling assignment_tiling(std::span<const Layout> operands, Processor processor) {
    Tiling tiling;
    Loops loops = loops_of(operands, 0, tiling.shifts);
    tiling.x = take(loops, row_axis(loops, processor), operands.size());
    const auto crossing = crossing_axis(tiling.x, loops);
    const bool crosses = crossing != loops.end();
    tiling.y = take(loops, crosses ? crossing : loops.begin(), operands.size());
    set_outer(tiling, std::move(loops));

    if (processor == Processor::gpu) {
        set_gpu_lanes(tiling, crosses);
        set_spans(tiling, crosses ? 1 : gpu_elements_per_thread, gpu_elements_per_thread);
    } else {
        set_spans(tiling, crosses ? cpu_crossing_span : cpu_tile_elements, cpu_tile_elements);
    }
    return tiling;
}

ReductionPass reduction_pass(std::span<const Layout> operands, Processor processor) {
    Tiling tiling;
    Loops loops = loops_of(operands, largest_input(operands), tiling.shifts);
    tiling.x = take(loops, row_axis(loops, processor), operands.size());
    tiling.reduces_x = is_reduced(tiling.x);
    tiling.y = take(loops, std::find_if(loops.begin(), loops.end(), is_reduced), operands.size());
    set_outer(tiling, std::move(loops));

    Index terms = max_terms;
    if (processor == Processor::gpu) {
        set_gpu_lanes(tiling, !tiling.reduces_x);
        terms = std::clamp(element_count(operands[0].shape) / gpu_threads_to_fill, gpu_elements_per_thread, max_terms);
    } else {
        tiling.x_lanes = lanes_for(tiling.x.length, tiling.reduces_x ? cpu_row_accumulators : max_accumulators);
    }
    set_spans(tiling, tiling.reduces_x ? terms : 1, terms);
    return with_partials(std::move(tiling), operands[0]);
}

}  // namespace lamina::detail::expressions
