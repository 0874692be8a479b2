// Lays out the passes of a gather and of adding back, and does their tiles on the host. patches.cl does them in a
// kernel.
#include "expressions/patches/move.hpp"

#include <algorithm>

#include "core/elementwise/host_walker.hpp"
#include "core/elementwise/kernel_builder.hpp"
#include "core/layout/extent.hpp"
#include "core/queue/queue_state.hpp"
#include "expressions/ir/numbers.hpp"
#include "expressions/patches/patches.cl.hpp"

namespace lamina::detail::expressions {
namespace {

constexpr Index elements_for_a_thread = 65536;

// One axis of the image. This and the next are the Constants of patches.cl.
struct ImageAxis {
    Index input_stride;
    Index patch_length;
    Index cell_length;
    Index cells;
};

struct PatchTable {
    Index rank;
    Index count_stride;  // from one patch to the next
    Index starts_at;
    Index members_at;
    std::array<ImageAxis, Dims::capacity> axes = {};
};

PatchTable table_of(const PatchMove& move, const View& input) {
    const PatchGeometry& geometry = move.geometry;
    const Index rank = std::ssize(geometry.image);
    PatchTable table{rank, step_along(move.patches.layout, -rank - 1), geometry.starts_at(), geometry.members_at()};
    for (Index axis = 0; axis < rank; ++axis) {
        table.axes[axis] = {step_along(input.layout, axis - rank), geometry.patch[axis], geometry.cell[axis],
                            geometry.cells[axis]};
    }
    return table;
}

// Copies or adds `count` elements of a row, each of `parts` numbers.
using RowMove = void (*)(const HostTile& tile, std::byte* target, const std::byte* source, Index count, int parts);

template <class Part, bool adds>
void move_row(const HostTile& tile, std::byte* target, const std::byte* source, Index count, int parts) {
    const auto move_parts = [](std::byte* to_bytes, const std::byte* from_bytes, Index length) {
        auto* to = reinterpret_cast<Part*>(to_bytes);
        const auto* from = reinterpret_cast<const Part*>(from_bytes);
#pragma omp simd
        for (Index part = 0; part < length; ++part)
            to[part] = adds ? static_cast<Part>(to[part] + from[part]) : from[part];
    };
    const Index to_step = tile.tiling.x.strides[0];
    const Index from_step = tile.tiling.x.strides[1];
    if (to_step == from_step && to_step == parts * Index{sizeof(Part)})
        return move_parts(target, source, count * parts);
    for (Index x = 0; x < count; ++x) move_parts(target + x * to_step, source + x * from_step, parts);
}

// Integers are taken as unsigned, whose sums wrap round.
template <bool adds>
RowMove row_move_for(const NumberTraits& traits) {
    if (traits.part == NumberType::f32) return move_row<float, adds>;
    if (traits.part == NumberType::f64) return move_row<double, adds>;
    if (traits.part_size == 1) return move_row<std::uint8_t, adds>;
    if (traits.part_size == 2) return move_row<std::uint16_t, adds>;
    return traits.part_size == 4 ? move_row<std::uint32_t, adds> : move_row<std::uint64_t, adds>;
}

void gather_tile(const HostTile& tile, const PatchTable& table, RowMove move, int parts) {
    for (Index y = 0; y < tile.rows; ++y) {
        const auto* corner = reinterpret_cast<const Index*>(tile.row(2, y));
        Index offset = tile.offset(1, y);
        for (Index axis = 0; axis < table.rank; ++axis) offset += corner[axis] * table.axes[axis].input_stride;
        move(tile, tile.row(0, y), tile.addresses[1] + offset, tile.columns, parts);
    }
}

void add_back_row(const HostTile& tile, Index y, const PatchTable& table, RowMove move, int parts) {
    const Index last = table.rank - 1;
    const auto position = [&](Index axis) { return tile.coordinate(last - axis, y); };
    Index first_cell = 0;
    for (Index axis = 0; axis < last; ++axis) {
        first_cell = (first_cell + position(axis) / table.axes[axis].cell_length) * table.axes[axis + 1].cells;
    }
    const auto* index = reinterpret_cast<const Index*>(tile.row(2));
    const Index row_offset = tile.offset(1, y);
    std::byte* const row = tile.row(0, y);
    const ImageAxis& across = table.axes[last];
    const Index left = position(last);

    for (Index cell = left / across.cell_length; cell * across.cell_length < left + tile.columns; ++cell) {
        const Index* starts = index + table.starts_at + first_cell + cell;
        for (const Index patch :
             std::span(index + table.members_at + starts[0], index + table.members_at + starts[1])) {
            const Index* corner = index + patch * table.rank;
            const Index begin = std::max({left, cell * across.cell_length, corner[last]});
            const Index end =
                std::min({left + tile.columns, (cell + 1) * across.cell_length, corner[last] + across.patch_length});
            Index offset =
                row_offset + patch * table.count_stride + (begin - left - corner[last]) * across.input_stride;
            bool holds_row = begin < end;
            for (Index axis = 0; axis < last; ++axis) {
                const Index within = position(axis) - corner[axis];
                holds_row = holds_row && within >= 0 && within < table.axes[axis].patch_length;
                offset -= corner[axis] * table.axes[axis].input_stride;
            }
            if (holds_row)
                move(tile, row + (begin - left) * tile.tiling.x.strides[0], tile.addresses[1] + offset, end - begin,
                     parts);
        }
    }
}

// The operands are the output, the input and the index.
void run_patch_pass(const Queue& queue, std::string_view name, std::string_view part_type, const PatchMove& move,
                    AxisNest nest, const std::array<View, 3>& operands,
                    const std::function<void(const HostTile&, const PatchTable&)>& on_host) {
    DeviceState& device = state_of(queue, "Patches").device();
    Tiling tiling = tiling_along(std::move(nest), processor_of(device));
    const PatchTable table = table_of(move, operands[1]);
    if (device.abilities().compiler == nullptr) {
        const int workers = workers_for(tiling, elements_for_a_thread);
        return walk_on_host(queue, std::move(tiling), operands, workers,
                            [=](const HostTile& tile) { on_host(tile, table); });
    }
    const Index part_bytes = traits_of(move.type).part_size;
    const std::array forms{form_of(operands[0], part_type, part_bytes), form_of(operands[1], part_type, part_bytes),
                           ElementForm{"lamina_index", sizeof(Index)}};
    const KernelBody body{name, embedded::patch_kernels, define("RANK", table.rank) + define(message("WANT_", name))};
    const auto constants =
        std::as_bytes(std::span(&table, 1)).first(offsetof(PatchTable, axes) + table.rank * sizeof(ImageAxis));
    TiledKernel(device, body, std::move(tiling), forms, constants).launch(queue, operands);
}

}  // namespace

// Walks the patches. The image is walked as if every patch lay at its origin, and the index from corner to corner.
void gather_patches(const Queue& queue, const PatchMove& move) {
    const Shape& shape = move.patches.layout.shape;
    const Index rank = std::ssize(move.geometry.image);
    AxisNest nest{{}, {0, 0, 0}};
    for (Index axis = -2; axis >= -std::ssize(shape); --axis) {
        const bool counts_patches = axis == -rank - 1;
        const Index in_image = counts_patches ? 0 : step_along(move.image.layout, axis >= -rank ? axis : axis + 1);
        nest.axes.push_back(
            {shape[axis],
             {step_along(move.patches.layout, axis), in_image, counts_patches ? rank * Index{sizeof(Index)} : 0}});
    }
    nest = simplified(std::move(nest));
    nest.axes.insert(nest.axes.begin(),
                     {shape[-1], {step_along(move.patches.layout, -1), step_along(move.image.layout, -1), 0}});

    // A gather only moves bits, which needs no double precision.
    const NumberTraits& traits = traits_of(move.type);
    run_patch_pass(queue, "gather", word_type(traits.part_size), move, std::move(nest),
                   {move.patches, move.image, move.index},
                   [row_move = row_move_for<false>(traits), parts = traits.parts](
                       const HostTile& tile, const PatchTable& table) { gather_tile(tile, table, row_move, parts); });
}

// Walks the image, with its axes as they stand, so that a tile's coordinates are positions in it. The first patch is
// walked beside it as if it were as large.
void add_patches_back(const Queue& queue, const PatchMove& move) {
    const Shape& shape = move.image.layout.shape;
    const Index rank = std::ssize(move.geometry.image);
    AxisNest nest{{}, {0, 0, 0}};
    for (Index axis = -1; axis >= -std::ssize(shape); --axis) {
        nest.axes.push_back({shape[axis],
                             {step_along(move.image.layout, axis),
                              step_along(move.patches.layout, axis >= -rank ? axis : axis - 1), 0}});
    }

    const NumberTraits& traits = traits_of(move.type);
    run_patch_pass(
        queue, "add_back", is_floating(traits.lane) ? traits.kernel_name : word_type(traits.part_size), move,
        std::move(nest), {move.image, move.patches, move.index},
        [row_move = row_move_for<true>(traits), parts = traits.parts](const HostTile& tile, const PatchTable& table) {
            for (Index y = 0; y < tile.rows; ++y) add_back_row(tile, y, table, row_move, parts);
        });
}

}  // namespace lamina::detail::expressions
