// Strided copies and fills by rows, and transposing copies by tiles.
#include "core/transfer/host_walk.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

#include "core/support/arithmetic.hpp"
#include "core/support/threads.hpp"

namespace lamina::detail {
namespace {

// Less than this is done before a second thread has woken.
constexpr Index bytes_per_thread = Index{256} << 10;

// Calls visit(source offset, target offset, count) for each stretch of the innermost loop within [begin, end).
template <class Visit>
void for_each_row(std::span<const Loop> loops, Index begin, Index end, Visit visit) {
    std::array<Index, Dims::capacity> counters{};
    Index source = 0;
    Index target = 0;
    Index rest = begin;
    for (std::size_t at = loops.size(); at-- > 0; rest /= loops[at].length) {
        counters[at] = rest % loops[at].length;
        source += counters[at] * loops[at].input_stride;
        target += counters[at] * loops[at].output_stride;
    }
    const std::size_t inner = loops.size() - 1;
    while (begin < end) {
        Index step = std::min(loops[inner].length - counters[inner], end - begin);
        visit(source, target, step);
        begin += step;
        for (std::size_t at = loops.size(); at-- > 0; step = 1) {
            const bool wraps = counters[at] + step == loops[at].length;
            const Index move = wraps ? -counters[at] : step;
            counters[at] += move;
            source += move * loops[at].input_stride;
            target += move * loops[at].output_stride;
            if (!wraps) break;
        }
    }
}

// Passes the common sizes as constants, so that a memcpy of one becomes a move.
template <class Body>
void with_size(Index bytes, Body body) {
    switch (bytes) {
        case 1:
            return body(std::integral_constant<std::size_t, 1>{});
        case 2:
            return body(std::integral_constant<std::size_t, 2>{});
        case 4:
            return body(std::integral_constant<std::size_t, 4>{});
        case 8:
            return body(std::integral_constant<std::size_t, 8>{});
        case 16:
            return body(std::integral_constant<std::size_t, 16>{});
        default:
            return body(static_cast<std::size_t>(bytes));
    }
}

void copy_row(std::byte* target, Index target_stride, const std::byte* source, Index source_stride, Index count,
              auto size) {
#pragma GCC unroll 4
    for (Index at = 0; at < count; ++at) std::memcpy(target + at * target_stride, source + at * source_stride, size);
}

void copy_by_rows(const Walk& walk, const std::byte* source, std::byte* target, auto size) {
    const Loop inner = walk.loops.back();
    parallel_for(walk.run_count(), divide_up(bytes_per_thread, walk.run_bytes), [&](Index begin, Index end) {
        for_each_row(walk.loops, begin, end, [&](Index from, Index to, Index count) {
            copy_row(target + to, inner.output_stride, source + from, inner.input_stride, count, size);
        });
    });
}

// A row of a tile is too short for the hardware to see where the next one starts.
void prefetch_row(const std::byte* first, Index stride, Index count) {
    constexpr Index line_bytes = 64;
    if (std::abs(stride) > line_bytes) return;
    const std::byte* lowest = stride < 0 ? first + stride * (count - 1) : first;
    for (Index at = 0; at <= std::abs(stride) * (count - 1); at += line_bytes) __builtin_prefetch(lowest + at);
}

// A tile goes through a small buffer, so that both sides are touched in whole cache lines, one row at a time. Rows
// that are a power of two apart would otherwise evict each other.
void copy_by_tiles(const Walk& walk, std::size_t crossing, const std::byte* source, std::byte* target, auto size) {
    constexpr Index buffer_bytes = Index{40} << 10;
    constexpr Index rows_ahead = 6;
    const Index side = walk.run_bytes <= 8 ? 64 : 32;
    const Index pitch = side * walk.run_bytes + 64;
    const Loop across = walk.loops[crossing];
    const Loop along = walk.loops.back();

    std::vector<Loop> tiles(walk.loops.begin(), walk.loops.end() - 1);
    tiles.erase(tiles.begin() + static_cast<std::ptrdiff_t>(crossing));
    const Index tiles_across = divide_up(across.length, side);
    const Index tiles_along = divide_up(along.length, side);
    const Index planes = walk.run_count() / (across.length * along.length);
    tiles.push_back({tiles_across * tiles_along, 0, 0});

    const Index grain = divide_up(bytes_per_thread, side * side * walk.run_bytes);
    parallel_for(planes * tiles_across * tiles_along, grain, [&](Index begin, Index end) {
        alignas(64) std::array<std::byte, buffer_bytes> buffer;
        Index next = begin;
        for_each_row(tiles, begin, end, [&](Index from, Index to, Index count) {
            for (const Index stop = next + count; next < stop; ++next) {
                const Index row = next / tiles_along % tiles_across * side;
                const Index column = next % tiles_along * side;
                const Index rows = std::min(side, across.length - row);
                const Index columns = std::min(side, along.length - column);
                const std::byte* in = source + from + row * across.input_stride + column * along.input_stride;
                std::byte* out = target + to + row * across.output_stride + column * along.output_stride;
                for (Index at = 0; at < columns; ++at) {
                    if (at + rows_ahead < columns)
                        prefetch_row(in + (at + rows_ahead) * along.input_stride, across.input_stride, rows);
                    copy_row(&buffer[at * pitch], walk.run_bytes, in + at * along.input_stride, across.input_stride,
                             rows, size);
                }
                for (Index at = 0; at < rows; ++at) {
                    if (at + rows_ahead < rows)
                        prefetch_row(out + (at + rows_ahead) * across.output_stride, along.output_stride, columns);
                    copy_row(out + at * across.output_stride, along.output_stride, &buffer[at * walk.run_bytes], pitch,
                             columns, size);
                }
            }
        });
    });
}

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

}  // namespace

void copy_on_host(const Walk& walk, const std::byte* source, std::byte* target) {
    source += walk.source_shift;
    target += walk.target_shift;
    if (walk.loops.empty()) {
        parallel_for(walk.run_bytes, bytes_per_thread, [&](Index begin, Index end) {
            std::memcpy(target + begin, source + begin, static_cast<std::size_t>(end - begin));
        });
    } else if (const auto crossing = walk.crossing_loop()) {
        with_size(walk.run_bytes, [&](auto size) { copy_by_tiles(walk, *crossing, source, target, size); });
    } else {
        with_size(walk.run_bytes, [&](auto size) { copy_by_rows(walk, source, target, size); });
    }
}

void fill_on_host(const Walk& walk, std::span<const std::byte> pattern, std::byte* target) {
    target += walk.target_shift;
    if (walk.loops.empty()) {
        const Index period = std::ssize(pattern);
        parallel_for(walk.run_bytes / period, divide_up(bytes_per_thread, period), [&](Index begin, Index end) {
            fill_run(target + begin * period, static_cast<std::size_t>((end - begin) * period), pattern);
        });
        return;
    }
    // The first run of each thread's share is filled, and the others are copies of it.
    const Index stride = walk.loops.back().output_stride;
    parallel_for(walk.run_count(), divide_up(bytes_per_thread, walk.run_bytes), [&](Index begin, Index end) {
        std::byte* first = nullptr;
        for_each_row(walk.loops, begin, begin + 1,
                     [&](Index /*from*/, Index to, Index /*count*/) { first = target + to; });
        fill_run(first, static_cast<std::size_t>(walk.run_bytes), pattern);
        with_size(walk.run_bytes, [&](auto size) {
            for_each_row(walk.loops, begin + 1, end, [&](Index /*from*/, Index to, Index count) {
                copy_row(target + to, stride, first, 0, count, size);
            });
        });
    });
}

}  // namespace lamina::detail
