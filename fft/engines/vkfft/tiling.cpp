// Chooses tiles that fill VkFFT's work-groups and whose shape does not follow the length of the batch.
#include "fft/engines/vkfft/tiling.hpp"

#include <algorithm>
#include <bit>

#include "core/support/arithmetic.hpp"

namespace lamina::detail::vkfft {
namespace {

// Twice what one of VkFFT's work-groups aims to hold.
constexpr Index points_in_tile = 2048;
// Below this many points, rows are not grouped: the kernel for a single row serves every layout, so it is likely to
// be compiled already.
constexpr Index least_points_to_group = 8192;
// VkFFT computes tables for the axis across the columns even though it omits it, at a cost that grows with its length.
constexpr Index most_columns = 1 << 16;

Index floor_to_power_of_two(Index value) {
    return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max<Index>(value, 1))));
}

// Cuts the loop `index` of the lines into tiles.
TileGrid grid_along(const Tile& tile, LoopNest nest, std::size_t index) {
    const auto loop = nest.loops.begin() + static_cast<Index>(index);
    const Index lines_in_last = loop->length % tile.line_count;
    *loop = {divide_up(loop->length, tile.line_count), loop->input_stride * tile.line_count,
             loop->output_stride * tile.line_count};
    if (loop->length == 1) nest.loops.erase(loop);
    if (lines_in_last > 0) std::rotate(loop, loop + 1, nest.loops.end());
    return {tile, std::move(nest), lines_in_last};
}

// How many rows a tile should hold. A long enough row keeps all the threads of a work-group busy by itself.
Index rows_wanted(Index length) {
    const bool fills_group = length >= (length == floor_to_power_of_two(length) ? 256 : 1024);
    return fills_group ? 1 : std::min<Index>(floor_to_power_of_two(points_in_tile / length), 256);
}

// Whether rows 2i and 2i + 1 of the loop always belong to one transform. The loop may be several axes merged, so this
// asks whether its fastest axis is a transformed one of even length.
bool can_pair(const AxisLines& lines, const Loop& rows) {
    return std::ranges::any_of(lines.pairable, [&](const Loop& axis) {
        return axis.length % 2 == 0 && axis.input_stride == rows.input_stride &&
               axis.output_stride == rows.output_stride;
    });
}

// Several rows, a step of `rows` apart, if VkFFT can take them so. Else a single row.
Tile group_of_rows(const AxisLines& lines, const Loop& rows) {
    Tile tile = lines.line;
    if (rows.input_stride < tile.input_length() * tile.input_element_bytes() ||
        rows.output_stride < tile.output_length() * tile.output_element_bytes()) {
        return tile;
    }
    const bool pairs = can_pair(lines, rows);
    tile.line_count = std::min(rows_wanted(tile.length) * (pairs ? 2 : 1), floor_to_power_of_two(rows.length));
    if (tile.line_count == 1) return tile;
    tile.input_pitch = rows.input_stride;
    tile.output_pitch = rows.output_stride;
    tile.pairs_rows = pairs;
    return tile;
}

// A long row is always a tile of its own. With a pitch, 1.2.26 overruns its temporary buffer, and 1.3.4 has a data
// race in a complex-to-real transform.
bool may_group_rows(const AxisLines& lines, const Target& target) {
    return is_short_row(lines.line.length, lines.line.precision, target) &&
           lines.line.length * iteration_count(lines.across.loops) >= least_points_to_group;
}

TileGrid tile_rows(const AxisLines& lines, const Target& target) {
    Tile group = lines.line;
    std::size_t index = 0;
    if (may_group_rows(lines, target)) {
        for (std::size_t candidate = lines.across.loops.size(); candidate-- > 0;) {
            const Tile tile = group_of_rows(lines, lines.across.loops[candidate]);
            if (tile.line_count <= group.line_count) continue;
            group = tile;
            index = candidate;
        }
    }
    return group.line_count == 1 ? TileGrid{lines.line, lines.across} : grid_along(group, lines.across, index);
}

std::optional<TileGrid> tile_columns(const AxisLines& lines) {
    const Index element_bytes = complex_bytes(lines.line.precision);
    if (lines.line.kind != TransformKind::complex_to_complex || lines.across.loops.empty()) return {};
    const std::size_t index = lines.across.loops.size() - 1;
    const Loop& columns = lines.across.loops[index];
    if (columns.input_stride != element_bytes || columns.output_stride != element_bytes) return {};
    if (std::min(lines.along.input_stride, lines.along.output_stride) < columns.length * element_bytes) return {};

    Tile tile = lines.line;
    tile.lines = Lines::columns;
    tile.line_count = columns.length <= most_columns ? columns.length : most_columns / 16;
    tile.input_pitch = lines.along.input_stride;
    tile.output_pitch = lines.along.output_stride;
    return grid_along(tile, lines.across, index);
}

}  // namespace

std::optional<TileGrid> grid_of(const AxisLines& lines, const Target& target) {
    const bool is_contiguous = lines.along.input_stride == lines.line.input_element_bytes() &&
                               lines.along.output_stride == lines.line.output_element_bytes();
    return is_contiguous ? tile_rows(lines, target) : tile_columns(lines);
}

}  // namespace lamina::detail::vkfft
