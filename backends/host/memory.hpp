// The host's memory. Every kind is the same plain heap.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend::host {

// Two cache lines, which the hardware fetches as a pair.
inline constexpr std::size_t base_alignment = 128;

// Null if there is no room.
std::unique_ptr<Memory> allocate_memory(std::size_t bytes, MemoryKind kind);

}  // namespace lamina::backend::host
