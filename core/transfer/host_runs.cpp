// Copies and fills on the host, tile by tile.
#include <algorithm>
#include <cstring>

#include "core/device/device_state.hpp"
#include "core/elementwise/host_walker.hpp"
#include "core/layout/extent.hpp"
#include "core/memory/block.hpp"
#include "core/memory/views.hpp"
#include "core/support/threads.hpp"
#include "core/transfer/runs.hpp"

namespace lamina::detail {
namespace {

// Less than this is done before a second thread has woken.
constexpr Index bytes_per_thread = Index{256} << 10;

// Passes the common sizes as constants, so that a memcpy of one becomes a move.
template <std::size_t size = 1, class Body>
void with_size(Index bytes, const Body& body) {
    if constexpr (size <= 16) {
        return bytes == size ? body(std::integral_constant<std::size_t, size>{}) : with_size<2 * size>(bytes, body);
    } else {
        return body(static_cast<std::size_t>(bytes));
    }
}

void copy_row(std::byte* target, Index target_stride, const std::byte* source, Index source_stride, Index count,
              auto size) {
#pragma GCC unroll 4
    for (Index at = 0; at < count; ++at) std::memcpy(target + at * target_stride, source + at * source_stride, size);
}

// A row of a tile is too short for the hardware to see where the next one starts.
void prefetch_row(const std::byte* first, Index stride, Index count) {
    constexpr Index line_bytes = 64;
    if (std::abs(stride) > line_bytes) return;
    const std::byte* lowest = stride < 0 ? first + stride * (count - 1) : first;
    for (Index at = 0; at <= std::abs(stride) * (count - 1); at += line_bytes) __builtin_prefetch(lowest + at);
}

constexpr Index square_side(Index element_bytes) { return element_bytes <= 8 ? 64 : 32; }

// Through a small buffer, one row of each side at a time. Rows that are a power of two apart would otherwise evict
// each other.
void transpose_tile(const HostTile& tile, auto size) {
    constexpr Index rows_ahead = 6;
    alignas(64) std::array<std::byte, 40 << 10> buffer;
    const auto bytes = static_cast<Index>(size);
    const Index pitch = square_side(bytes) * bytes + 64;
    const Index columns = tile.columns;
    const Index rows = tile.rows;
    const Loop x{columns, tile.tiling.x.strides[1], tile.tiling.x.strides[0]};
    const Loop y{rows, tile.tiling.y.strides[1], tile.tiling.y.strides[0]};

    const std::byte* in = tile.row(1);
    for (Index at = 0; at < columns; ++at) {
        if (at + rows_ahead < columns) prefetch_row(in + (at + rows_ahead) * x.input_stride, y.input_stride, rows);
        copy_row(&buffer[at * pitch], bytes, in + at * x.input_stride, y.input_stride, rows, size);
    }
    std::byte* out = tile.row(0);
    for (Index at = 0; at < rows; ++at) {
        if (at + rows_ahead < rows) prefetch_row(out + (at + rows_ahead) * y.output_stride, x.output_stride, columns);
        copy_row(out + at * y.output_stride, x.output_stride, &buffer[at * bytes], pitch, columns, size);
    }
}

void copy_tile(const HostTile& tile, auto size) {
    const std::vector<Index>& x = tile.tiling.x.strides;
    const std::vector<Index>& y = tile.tiling.y.strides;
    std::byte* const target = tile.row(0);
    const std::byte* const source = tile.row(1);
    for (Index row = 0; row < tile.rows; ++row)
        copy_row(target + row * y[0], x[0], source + row * y[1], x[1], tile.columns, size);
}

// A copy or a fill, in which each run counts as one element.
struct HostRuns {
    explicit HostRuns(Runs runs) : tiling(map_tiling(std::move(runs.nest), Processor::cpu)), run_bytes(runs.bytes) {
        if (tiling.shifts.size() > 1 && is_worth_transposing(tiling, run_bytes)) {
            is_square = true;
            tiling.x_span = tiling.y_span = square_side(run_bytes);
        } else {
            // Long runs must not all fall to one thread.
            const Index most_runs = divide_up(bytes_per_thread, run_bytes);
            tiling.x_span = std::min(tiling.x_span, most_runs);
            tiling.y_span = std::min(tiling.y_span, most_runs / tiling.x_span);
        }
        workers = workers_for(tiling, divide_up(bytes_per_thread, run_bytes));
    }

    auto copier() const {
        return [bytes = run_bytes, is_square = is_square](const HostTile& tile) {
            with_size(bytes, [&](auto size) { is_square ? transpose_tile(tile, size) : copy_tile(tile, size); });
        };
    }

    Tiling tiling;
    Index run_bytes;
    bool is_square = false;
    int workers = 1;
};

// Doubles what is written until that is a block which stays in cache, then repeats the block.
void fill_run(std::byte* target, std::size_t bytes, std::span<const std::byte> pattern) {
    if (pattern.size() == 1) {
        std::memset(target, std::to_integer<int>(pattern[0]), bytes);
        return;
    }
    constexpr std::size_t block_bytes = 8192;
    std::memcpy(target, pattern.data(), pattern.size());
    for (std::size_t done = pattern.size(), block = done; done < bytes;) {
        const std::size_t step = std::min(block, bytes - done);
        std::memcpy(target + done, target, step);
        done += step;
        if (block < block_bytes) block = done;
    }
}

// Element by element in C order, from `axis` inwards. The layout is the target's.
void copy_elements(std::byte* target, const Layout& layout, const std::byte* source, const Strides& source_strides,
                   Index axis, auto size) {
    const Index rank = rank_of(layout);
    if (rank == 0) return copy_row(target, 0, source, 0, 1, size);
    const Index length = layout.shape[axis];
    const Index target_step = step_along(layout, axis);
    const Index source_step = length == 1 ? 0 : source_strides[axis];
    if (axis == rank - 1) return copy_row(target, target_step, source, source_step, length, size);
    for (Index at = 0; at < length; ++at)
        copy_elements(target + at * target_step, layout, source + at * source_step, source_strides, axis + 1, size);
}

}  // namespace

bool is_tiny_on_host(const View& target) {
    constexpr Index most_elements = 256;
    constexpr Index most_bytes = 4096;
    const Block& block = *Access::state(target.buffer).block;
    const Index count = element_count(target.layout.shape);
    return block.device.traits().runs_at_once && !block.is_read_only && count <= most_elements &&
           count * target.layout.element_size <= most_bytes;
}

void copy_tiny(const std::byte* source, const Strides& source_strides, const View& target) {
    with_size(target.layout.element_size,
              [&](auto size) { copy_elements(host_address(target), target.layout, source, source_strides, 0, size); });
}

void copy_bytes(const std::byte* source, std::span<std::byte> target) {
    parallel_for(std::ssize(target), bytes_per_thread, [&](Index begin, Index end) {
        std::memcpy(target.data() + begin, source + begin, static_cast<std::size_t>(end - begin));
    });
}

void fill_bytes(std::span<const std::byte> pattern, std::span<std::byte> target) {
    const Index period = std::ssize(pattern);
    parallel_for(std::ssize(target) / period, divide_up(bytes_per_thread, period), [&](Index begin, Index end) {
        fill_run(target.data() + begin * period, static_cast<std::size_t>((end - begin) * period), pattern);
    });
}

void copy_on_host(const View& source, const View& target) {
    Runs runs = runs_of(std::array{target.layout, source.layout});
    const std::array addresses{host_address(target), host_address(source)};
    if (runs.nest.axes.empty()) {
        const auto& shifts = runs.nest.shifts;
        return copy_bytes(addresses[1] + shifts[1], {addresses[0] + shifts[0], static_cast<std::size_t>(runs.bytes)});
    }
    const HostRuns copy(std::move(runs));
    for_each_tile(copy.tiling, addresses, copy.workers, copy.copier());
}

void copy_on_host(const Queue& queue, Runs runs, const View& source, const View& target) {
    HostRuns copy(std::move(runs));
    const std::array operands{target, source};
    if (copy.tiling.x.length > 1)
        return walk_on_host(queue, std::move(copy.tiling), operands, copy.workers, copy.copier());
    walk_on_host(queue, std::move(copy.tiling), operands, 1, [bytes = copy.run_bytes](const HostTile& tile) {
        copy_bytes(tile.row(1), {tile.row(0), static_cast<std::size_t>(bytes)});
    });
}

void fill_on_host(const Queue& queue, Runs runs, std::span<const std::byte> pattern, const View& target) {
    HostRuns fill(std::move(runs));
    const auto bytes = static_cast<std::size_t>(fill.run_bytes);
    const auto fill_tile = [owned = std::vector(pattern.begin(), pattern.end()), bytes](const HostTile& tile) {
        if (tile.tiling.x.length == 1) return fill_bytes(owned, {tile.row(0), bytes});
        // The tile's first run is filled, and the others are copies of it.
        std::byte* const first = tile.row(0);
        const Index x_stride = tile.tiling.x.strides[0];
        fill_run(first, bytes, owned);
        with_size(static_cast<Index>(bytes), [&](auto size) {
            copy_row(first + x_stride, x_stride, first, 0, tile.columns - 1, size);
            for (Index y = 1; y < tile.rows; ++y)
                copy_row(first + y * tile.tiling.y.strides[0], x_stride, first, 0, tile.columns, size);
        });
    };
    walk_on_host(queue, std::move(fill.tiling), {&target, 1}, fill.workers, fill_tile);
}

}  // namespace lamina::detail
