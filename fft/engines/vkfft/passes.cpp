// Records VkFFT's passes for each tile, and lays out the slots that they use.
#include "fft/engines/vkfft/passes.hpp"

#include <algorithm>

#include "core/support/large_stack.hpp"

namespace lamina::detail::vkfft {
namespace {

// Where the tiles of one slot of a recording lie.
struct SlotLayout {
    Store store;
    Index shift = 0;
    std::vector<Index> strides = {};  // for each loop of the grid
    // As in tile_walk.cl. By default every element exists.
    Index period = Index{1} << 62;
    Index end = period;
};

SlotLayout layout_in_view(const TiledTransform& transform, Slot slot) {
    const auto& [tile, repeats, lines_in_last] = transform.grid;
    const bool is_input = slot == input_slot;
    SlotLayout layout{is_input ? transform.source : transform.target,
                      is_input ? repeats.input_shift : repeats.output_shift};
    for (const Loop& loop : repeats.loops) layout.strides.push_back(is_input ? loop.input_stride : loop.output_stride);
    const Index pitch = is_input ? tile.input_pitch : tile.output_pitch;
    if (tile.lines == Lines::columns) layout.period = pitch;
    layout.end = lines_in_last * (tile.lines == Lines::columns ? complex_bytes(tile.precision) : pitch);
    return layout;
}

SlotLayout layout_in_scratch(const TileGrid& grid, Index offset, Index tile_bytes) {
    SlotLayout layout{Store::scratch, offset};
    Index stride = tile_bytes * iteration_count(grid.repeats.loops);
    for (const Loop& loop : grid.repeats.loops) layout.strides.push_back(stride /= loop.length);
    return layout;
}

TileWalk walk_between(const TileGrid& grid, const SlotLayout& source, const SlotLayout& target) {
    LoopNest nest{{}, source.shift, target.shift};
    for (std::size_t level = 0; level < grid.repeats.loops.size(); ++level) {
        nest.loops.push_back({grid.repeats.loops[level].length, source.strides[level], target.strides[level]});
    }
    TileWalk walk = walk_over(nest);
    if (grid.lines_in_last > 0) walk.row_tiles = nest.loops.back().length;
    walk.input_end = source.end;
    walk.output_end = target.end;
    return walk;
}

// The transforms run one after another, so each may use all the scratch from `free_scratch` on.
void add_passes(Passes& passes, const TiledTransform& transform, Index free_scratch, const Toolchain& toolchain) {
    const TileGrid& grid = transform.grid;
    const Index tile_count = iteration_count(grid.repeats.loops);
    const Recording recording = made_on_large_stack([&] { return toolchain.record(grid.tile, toolchain.target); });
    const Tables& tables = passes.tables.emplace_back(recording, toolchain);
    for (const std::size_t table : std::span(recording.slot_bytes).subspan(first_table_slot))
        passes.table_bytes += table;

    std::vector layouts{layout_in_view(transform, input_slot), layout_in_view(transform, output_slot)};
    for (const Slot slot : {temporary_slot, spare_slot}) {
        const auto tile_bytes = static_cast<Index>(recording.slot_bytes[slot]);
        if (tile_bytes > 0)
            free_scratch = round_up(free_scratch, static_cast<Index>(toolchain.device.info().base_alignment));
        layouts.push_back(layout_in_scratch(grid, free_scratch, tile_bytes));
        free_scratch += tile_bytes * tile_count;
    }
    passes.scratch_bytes = std::max(passes.scratch_bytes, free_scratch);

    for (const Pass& pass : recording.passes) {
        const SlotLayout& source = layouts.at(pass.source());
        const SlotLayout& target = layouts.at(pass.target());
        Extensions extensions;
        if (transform.scale != 1 && &pass == &recording.passes.back()) extensions.scale = grid.tile.precision;
        if (grid.lines_in_last > 0) extensions.partial_periods = {source.period, target.period};

        const bool reads_input = passes.tables.size() == 1 && pass.source() == input_slot;
        passes.in_order.push_back({pass, source.store, target.store, reads_input, extensions,
                                   walk_between(grid, source, target), tile_count, tables.for_pass(pass),
                                   transform.scale});
    }
}

}  // namespace

Passes passes_of(const Decomposition& decomposition, const Toolchain& toolchain) {
    Passes passes;
    for (const TiledTransform& transform : decomposition.transforms) {
        add_passes(passes, transform, decomposition.scratch_bytes, toolchain);
    }
    return passes;
}

}  // namespace lamina::detail::vkfft
