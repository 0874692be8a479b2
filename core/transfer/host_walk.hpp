// Running a walk on the host's threads.
#pragma once

#include <cstddef>
#include <span>

#include "core/transfer/walk.hpp"

namespace lamina::detail {

// The addresses are those of element (0, ..., 0). The two sides share no byte.
void copy_on_host(const Walk& walk, const std::byte* source, std::byte* target);

// The pattern's size divides the walk's run.
void fill_on_host(const Walk& walk, std::span<const std::byte> pattern, std::byte* target);

}  // namespace lamina::detail
