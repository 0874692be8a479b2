// Bringing an array's elements to or from the host a bounded number at a time.
#pragma once

#include <span>
#include <vector>

#include <lamina/detail/function_ref.hpp>

#include "expressions/ir/numbers.hpp"

namespace lamina::detail::io {

// Calls `visit` with parts of the view, which together are its elements in C order, and each take at most a few MiB
// at `element_bytes` for an element.
void for_each_piece(const View& view, Index element_bytes, FunctionRef<void(const View&)> visit);

// Converts packed elements on the host, as cast() does. The result is `bytes` itself, or else lies in `converted`.
std::span<std::byte> convert(std::span<std::byte> bytes, NumberType from, NumberType to,
                             std::vector<std::byte>& converted);

}  // namespace lamina::detail::io
