// A strided copy or fill as the fewest loops round one run of adjacent bytes, and the ways to carry it out.
#pragma once

#include "core/elementwise/kernel_builder.hpp"

namespace lamina::detail {

struct Runs {
    AxisNest nest;    // over the target and then the source; no axes if one run is all
    Index bytes = 0;  // of each
};

// For layouts of one shape and element size, with elements. A fill has no source.
Runs runs_of(std::span<const Layout> target_and_source);

// By the host's threads, at once. The two sides share no byte, and a pattern's size divides that of a run.
void copy_bytes(const std::byte* source, std::span<std::byte> target);
void fill_bytes(std::span<const std::byte> pattern, std::span<std::byte> target);
// Both views have a host_address().
void copy_on_host(const View& source, const View& target);

// The same in the order of a queue, for views that walk_on_host() takes.
void copy_on_host(const Queue& queue, Runs runs, const View& source, const View& target);
void fill_on_host(const Queue& queue, Runs runs, std::span<const std::byte> pattern, const View& target);

// The most that a fill's kernel takes as an argument, within the 1024 bytes that every device allows for all of them.
inline constexpr std::size_t longest_kernel_pattern = 256;

// As one launch on the target and then the source. Only the low bits of the addresses matter.
TiledKernel copy_kernel(DeviceState& device, Runs runs, Index source_address, Index target_address);
TiledKernel fill_kernel(DeviceState& device, Runs runs, std::span<const std::byte> pattern, Index target_address);

// Whether a copy goes by square tiles through a buffer, so that it touches both sides in whole cache lines. Otherwise
// such a tile would be mostly empty, or one element would fill a cache line by itself.
inline bool is_worth_transposing(const Tiling& tiling, Index element_bytes) {
    return transposes(tiling) && element_bytes <= 32 && std::min(tiling.x.length, tiling.y.length) >= 8;
}

// Whether a view can be written now, and has so few elements that moving them one by one is faster than planning how.
bool is_tiny_on_host(const View& target);
// To such a view, from disjoint elements of its shape and size.
void copy_tiny(const std::byte* source, const Strides& source_strides, const View& target);

}  // namespace lamina::detail
