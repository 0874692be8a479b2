// Running a walk as one kernel launch.
#pragma once

#include <cstddef>
#include <span>

#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

#include "core/transfer/walk.hpp"

namespace lamina::detail {

// The most that a fill's kernel takes as an argument, within the 1024 bytes that every device allows for all of them.
inline constexpr std::size_t longest_kernel_pattern = 512;

// Builds the kernel, if any, that a copy between such views would launch. Offsets count from any multiple of 16 bytes.
void prepare_copy(DeviceState& device, const Layout& source, const Layout& target);
// The same for setting a view to zero.
void prepare_clear(DeviceState& device, const Layout& target);

// The two sides share no byte.
void copy_by_kernel(const Queue& queue, const Walk& walk, const View& source, const View& target);

// The pattern's size divides the walk's run.
void fill_by_kernel(const Queue& queue, const Walk& walk, std::span<const std::byte> pattern, const View& target);

}  // namespace lamina::detail
