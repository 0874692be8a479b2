// Choosing the loops of a pass and the size of its tiles. Nothing here depends on the number of threads or on an
// address, so neither do the bits of a reduction.
#include "core/elementwise/tiling.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace lamina::detail {
namespace {

constexpr Index cpu_tile_elements = 16384;
constexpr Index cpu_shortest_row = 12;    // below this, vectors are better laid along another axis
constexpr Index cpu_crossing_span = 128;  // of x, when a tile's cache lines are shared along y
constexpr Index cpu_row_accumulators = 256;
// A reduced row up to this long costs more to start and to fold than to read, so many are reduced side by side.
constexpr Index cpu_longest_short_row = max_terms;
constexpr Index cpu_short_rows_bytes = 16384;  // of such a tile, which is read once for each place in a row
constexpr Index cpu_fewest_short_rows = 64;
constexpr Index gpu_elements_per_thread = 8;
constexpr Index gpu_warp = 32;
constexpr Index gpu_threads_to_fill = 1 << 18;
constexpr Index cache_line_bytes = 64;

using Loops = std::vector<Axis>;  // fastest first

// Removes a loop from the list, or gives one of length 1 for the list's end.
Axis take(Loops& loops, Loops::iterator position, std::size_t operands) {
    if (position == loops.end()) return {1, std::vector<Index>(operands, 0)};
    Axis axis = std::move(*position);
    loops.erase(position);
    return axis;
}

// Moves a loop to position `first` of the list, if it is not the list's end.
void promote(Loops& loops, Loops::iterator loop, Index first) {
    if (loop != loops.end()) std::rotate(loops.begin() + first, loop, loop + 1);
}

Loops::iterator row_axis(Loops& loops, Processor processor) {
    if (processor == Processor::gpu) return loops.begin();
    const auto long_enough =
        std::find_if(loops.begin(), loops.end(), [](const Axis& axis) { return axis.length >= cpu_shortest_row; });
    return long_enough == loops.end() ? loops.begin() : long_enough;
}

// The axis along which an operand is dense though it is not along the first, as in a transpose. A tile should span
// both.
Loops::iterator crossing_axis(Loops& loops) {
    if (loops.size() < 2) return loops.end();
    const Axis& x = loops.front();
    for (std::size_t operand = 0; operand < x.strides.size(); ++operand) {
        const auto nearest =
            std::min_element(loops.begin() + 1, loops.end(), [&](const Axis& first, const Axis& second) {
                return distance(first, operand) < distance(second, operand);
            });
        if (x.strides[operand] != 0 && distance(*nearest, operand) < std::min(distance(x, operand), cache_line_bytes)) {
            return nearest;
        }
    }
    return loops.end();
}

Index lanes_for(Index length, Index most) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::min(length, most))));
}

// Gives each lane up to `groups` groups of elements, as many as `x_groups` of them along x.
void set_spans(Tiling& tiling, Index x_groups, Index groups) {
    const Index side_by_side = tiling.x_lanes * tiling.group;
    tiling.x_span = std::min(tiling.x.length, side_by_side * x_groups);
    tiling.y_span = std::min(tiling.y.length, tiling.y_lanes * (groups / divide_up(tiling.x_span, side_by_side)));
}

void set_gpu_lanes(Tiling& tiling, TileShape shape) {
    const Index widest = shape == TileShape::square
                             ? std::clamp(block_threads / tiling.y.length, gpu_warp, 2 * gpu_warp)
                             : block_threads;
    tiling.x_lanes = lanes_for(divide_up(tiling.x.length, tiling.group), widest);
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

// The axis that counts the rows, if the reduction is along short rows alone and there are enough of them.
Loops::iterator across_short_rows(Loops& loops) {
    if (std::ranges::count_if(loops, is_reduced) != 1 || !is_reduced(loops.front())) return loops.end();
    const Index length = loops.front().length;
    if (length > cpu_longest_short_row) return loops.end();
    return std::find_if(loops.begin() + 1, loops.end(),
                        [&](const Axis& axis) { return axis.length >= std::max(length / 4, cpu_shortest_row); });
}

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

std::optional<int> Tiling::known_step(std::size_t operand, Index element_bytes) const {
    const Index stride = x.length == 1 ? element_bytes : x.strides[operand];
    if (stride == element_bytes || stride == -element_bytes) return stride > 0 ? 1 : -1;
    return stride == 0 ? std::optional(0) : std::nullopt;
}

Tiling tiling_along(AxisNest nest, Processor processor, TileShape shape) {
    Tiling tiling;
    tiling.shifts = std::move(nest.shifts);
    tiling.x = take(nest.axes, nest.axes.begin(), tiling.shifts.size());
    tiling.y = take(nest.axes, nest.axes.begin(), tiling.shifts.size());
    set_outer(tiling, std::move(nest.axes));

    const bool is_square = shape == TileShape::square;
    if (processor == Processor::gpu) {
        set_gpu_lanes(tiling, shape);
        set_spans(tiling, is_square ? 1 : gpu_elements_per_thread, gpu_elements_per_thread);
    } else {
        set_spans(tiling, is_square ? cpu_crossing_span : cpu_tile_elements, cpu_tile_elements);
    }
    return tiling;
}

Tiling map_tiling(AxisNest nest, Processor processor) {
    promote(nest.axes, row_axis(nest.axes, processor), 0);
    const auto crossing = crossing_axis(nest.axes);
    const TileShape shape = crossing != nest.axes.end() ? TileShape::square : TileShape::rows;
    promote(nest.axes, crossing, 1);
    return tiling_along(std::move(nest), processor, shape);
}

void take_in_groups(Tiling& tiling, Index group) {
    constexpr Index groups_per_thread = 4;
    tiling.group = group;
    set_gpu_lanes(tiling, TileShape::rows);
    set_spans(tiling, groups_per_thread, groups_per_thread);
}

ReductionPass reduction_pass(std::span<const Layout> operands, Processor processor, Index group) {
    const std::size_t lead = largest_input(operands);
    auto [loops, shifts] = simplified(nest_of(operands), lead);
    Tiling tiling;
    tiling.shifts = std::move(shifts);
    const auto across = processor == Processor::cpu ? across_short_rows(loops) : loops.end();
    const bool has_short_rows = across != loops.end();
    tiling.x = take(loops, has_short_rows ? across : row_axis(loops, processor), operands.size());
    tiling.y = take(loops, std::find_if(loops.begin(), loops.end(), is_reduced), operands.size());
    tiling.reduces_x = is_reduced(tiling.x);
    tiling.reduces_y = true;
    set_outer(tiling, std::move(loops));

    Index terms = max_terms;
    if (processor == Processor::gpu) {
        if (tiling.reduces_x && tiling.x.strides[lead] == operands[lead].element_size) tiling.group = group;
        set_gpu_lanes(tiling, tiling.reduces_x ? TileShape::rows : TileShape::square);
        terms = std::clamp(element_count(operands[0].shape) / gpu_threads_to_fill, gpu_elements_per_thread, max_terms);
    } else if (has_short_rows) {
        const Index row_bytes = tiling.y.length * operands[lead].element_size;
        const auto rows =
            static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(cpu_short_rows_bytes / row_bytes)));
        tiling.x_lanes = lanes_for(tiling.x.length, std::clamp(rows, cpu_fewest_short_rows, max_accumulators));
    } else {
        tiling.x_lanes = lanes_for(tiling.x.length, tiling.reduces_x ? cpu_row_accumulators : max_accumulators);
    }
    const Index groups = divide_up(terms, tiling.group);
    set_spans(tiling, tiling.reduces_x ? groups : 1, groups);
    return with_partials(std::move(tiling), operands[0]);
}

}  // namespace lamina::detail
