// Memory for nodes. A loop builds and drops its formula at every step, so each thread keeps a few blocks to use again.
#pragma once

#include <cstddef>

#include "expressions/ir/tree.hpp"

namespace lamina::detail::expressions {

// A node, and the counts that a shared pointer keeps beside it.
inline constexpr std::size_t node_block_bytes = sizeof(Node) + 4 * sizeof(void*);

// A block may be given back on any thread.
[[nodiscard]] void* take_node_block();
void give_back_node_block(void* block) noexcept;

// For std::allocate_shared.
template <class T>
struct NodeAllocator {
    using value_type = T;

    NodeAllocator() = default;
    template <class Other>
    NodeAllocator(const NodeAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t /*one*/) {
        static_assert(sizeof(T) <= node_block_bytes);
        return static_cast<T*>(take_node_block());
    }
    void deallocate(T* block, std::size_t /*one*/) noexcept { give_back_node_block(block); }

    bool operator==(const NodeAllocator&) const = default;
};

}  // namespace lamina::detail::expressions
