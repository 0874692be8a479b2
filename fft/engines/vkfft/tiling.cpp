// Chooses tiles that fill VkFFT's work-groups and whose shape does not follow the length of the batch.
#include "fft/engines/vkfft/tiling.hpp"

#include <algorithm>
#include <bit>

namespace lamina::detail::vkfft {
namespace {

// Twice what one of VkFFT's work-groups aims to hold.
constexpr Index points_in_tile = 2048;
// Less work than this does not repay a kernel of its own. That of a single row serves every layout.
constexpr Index least_points_to_group = 8192;
// VkFFT computes tables for the axis across the columns even though it omits it, at a cost that grows with its length.
constexpr Index most_columns = 1 << 16;

Index floor_to_power_of_two(Index value) {
    return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max<Index>(value, 1))));
}

// The tile, repeated `count` times along the loop `index` from its line `first`.
Tiling repeated(const Tile& tile, LoopNest nest, std::size_t index, Index first, Index count) {
    Loop& loop = nest.loops[index];
    nest.input_shift += first * loop.input_stride;
    nest.output_shift += first * loop.output_stride;
    loop = {count, loop.input_stride * tile.line_count, loop.output_stride * tile.line_count};
    if (count == 1) nest.loops.erase(nest.loops.begin() + static_cast<Index>(index));
    return {tile, std::move(nest)};
}

// A row with threads enough has a work-group to itself.
Index rows_wanted(Index length) {
    const bool fills_group = length >= (length == floor_to_power_of_two(length) ? 256 : 1024);
    return fills_group ? 1 : std::min<Index>(floor_to_power_of_two(points_in_tile / length), 256);
}

Index point_count(const Sweep& sweep) {
    Index points = sweep.line.length;
    for (const Loop& loop : sweep.across.loops) points *= loop.length;
    return points;
}

// The loop may have merged with others. Its rows pair off within one transform if its fastest part is an even axis.
bool can_pair(const Sweep& sweep, const Loop& rows) {
    return std::ranges::any_of(sweep.pairable, [&](const Loop& axis) {
        return axis.length % 2 == 0 && axis.input_stride == rows.input_stride &&
               axis.output_stride == rows.output_stride;
    });
}

// Several rows, a step of `rows` apart, if VkFFT can take them so. Else a single row.
Tile group_of_rows(const Sweep& sweep, const Loop& rows) {
    Tile tile = sweep.line;
    if (rows.input_stride < tile.input_length() * tile.input_element_bytes() ||
        rows.output_stride < tile.output_length() * tile.output_element_bytes()) {
        return tile;
    }
    const bool pairs = can_pair(sweep, rows);
    tile.line_count = std::min(rows_wanted(tile.length) * (pairs ? 2 : 1), floor_to_power_of_two(rows.length));
    if (tile.line_count == 1) return tile;
    tile.input_pitch = rows.input_stride;
    tile.output_pitch = rows.output_stride;
    tile.pairs_rows = pairs;
    return tile;
}

// A long row is always a tile of its own. With a pitch, 1.2.26 overruns its temporary buffer, and 1.3.4 has a data
// race in a complex-to-real transform.
bool may_group_rows(const Sweep& sweep, const Target& target) {
    return is_short_row(sweep.line.length, sweep.line.precision, target) && point_count(sweep) >= least_points_to_group;
}

std::vector<Tiling> tile_rows(const Sweep& sweep, const Target& target) {
    Tile group = sweep.line;
    std::size_t index = 0;
    if (may_group_rows(sweep, target)) {
        for (std::size_t candidate = sweep.across.loops.size(); candidate-- > 0;) {
            const Tile tile = group_of_rows(sweep, sweep.across.loops[candidate]);
            if (tile.line_count <= group.line_count) continue;
            group = tile;
            index = candidate;
        }
    }
    if (group.line_count == 1) return {{sweep.line, sweep.across}};

    const Index rows = sweep.across.loops[index].length;
    const Index left_over = rows % group.line_count;
    std::vector<Tiling> tilings{repeated(group, sweep.across, index, 0, rows / group.line_count)};
    if (left_over > 0) tilings.push_back(repeated(sweep.line, sweep.across, index, rows - left_over, left_over));
    return tilings;
}

std::vector<Tiling> tile_columns(const Sweep& sweep) {
    const Index element_bytes = complex_bytes(sweep.line.precision);
    if (sweep.line.kind != TransformKind::complex_to_complex || sweep.across.loops.empty()) return {};
    const std::size_t index = sweep.across.loops.size() - 1;
    const Loop& columns = sweep.across.loops[index];
    if (columns.input_stride != element_bytes || columns.output_stride != element_bytes) return {};
    if (std::min(sweep.along.input_stride, sweep.along.output_stride) < columns.length * element_bytes) return {};

    const auto tile_of = [&](Index count) {
        Tile tile = sweep.line;
        tile.lines = Lines::columns;
        tile.line_count = count;
        tile.input_pitch = sweep.along.input_stride;
        tile.output_pitch = sweep.along.output_stride;
        return tile;
    };
    if (columns.length <= most_columns) return {repeated(tile_of(columns.length), sweep.across, index, 0, 1)};

    // 1.2.26 refuses a single column, so what is left over takes a whole tile with it.
    const Index width = most_columns / 16;
    const Index left_over = columns.length % width == 0 ? 0 : columns.length % width + width;
    const Index bulk = columns.length - left_over;
    std::vector<Tiling> tilings{repeated(tile_of(width), sweep.across, index, 0, bulk / width)};
    if (left_over > 0) tilings.push_back(repeated(tile_of(left_over), sweep.across, index, bulk, 1));
    return tilings;
}

}  // namespace

std::vector<Tiling> tilings_of(const Sweep& sweep, const Target& target) {
    const bool is_contiguous = sweep.along.input_stride == sweep.line.input_element_bytes() &&
                               sweep.along.output_stride == sweep.line.output_element_bytes();
    return is_contiguous ? tile_rows(sweep, target) : tile_columns(sweep);
}

}  // namespace lamina::detail::vkfft
