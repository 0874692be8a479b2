// How much a pool takes from the driver to serve a request.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "core/memory/range_allocator.hpp"
#include "core/support/arithmetic.hpp"

namespace lamina::detail {

// Small requests have slabs of their own, so that one of them never pins a large slab.
constexpr bool is_small_request(std::size_t bytes) { return bytes <= mebibyte; }

// `bytes` is aligned already. A whole slab is rounded up by under 1%, so that nearly equal requests share it.
constexpr std::size_t slab_bytes_for(std::size_t bytes, RangeAllocator::Fit fit, std::size_t limit_bytes) {
    constexpr std::size_t small_slab = 2 * mebibyte;
    constexpr std::size_t shared_large_slab = 16 * mebibyte;
    const std::size_t nearly_exact = round_up(bytes, std::max<std::size_t>(std::bit_floor(bytes) / 128, 1));
    if (fit == RangeAllocator::Fit::whole || bytes > shared_large_slab / 2) return nearly_exact;

    // Under a limit, one live block must not hold much of it, and a row of equal blocks must be able to fill it.
    const std::size_t usual = is_small_request(bytes) ? small_slab : shared_large_slab;
    if (limit_bytes / 1024 >= usual) return usual;
    return std::max<std::size_t>(std::min(usual, limit_bytes / 16) / bytes, 1) * bytes;
}

// Requests that keep growing never fit an old slab, and a system that overcommits kills the process before it refuses.
// The margin is wide, so that a loop over many sizes still finds each of them kept.
constexpr bool holds_too_much_idle(const PoolStats& stats, std::size_t bytes) {
    return stats.reserved_bytes > 4 * std::max(stats.peak_used_bytes, stats.used_bytes + bytes) + 512 * mebibyte;
}

}  // namespace lamina::detail
