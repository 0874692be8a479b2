// Each thread's spare blocks, which a POSIX key frees when the thread ends.
#include "expressions/ir/node_memory.hpp"

#include <pthread.h>

#include <array>
#include <optional>

#include "core/support/once.hpp"

namespace lamina::detail::expressions {
namespace {

// It has no destructor, so that the destructors of static objects may still use formulas.
struct SpareBlocks {
    std::array<void*, 32> blocks = {};
    std::size_t count = 0;
    std::size_t room = 0;  // none until the key is set to free them
};
constinit thread_local SpareBlocks spare_blocks;

void free_spare_blocks(void* /*value*/) {
    while (spare_blocks.count > 0) ::operator delete(spare_blocks.blocks[--spare_blocks.count]);
    spare_blocks.room = 0;
}

[[gnu::noinline]] void* new_node_block() {
    const auto& key = made_once([] {
        pthread_key_t made{};
        return pthread_key_create(&made, free_spare_blocks) == 0 ? std::optional(made) : std::nullopt;
    });
    if (key && pthread_setspecific(*key, &spare_blocks) == 0) spare_blocks.room = spare_blocks.blocks.size();
    return ::operator new(node_block_bytes);
}

}  // namespace

void* take_node_block() {
    return spare_blocks.count > 0 ? spare_blocks.blocks[--spare_blocks.count] : new_node_block();
}

void give_back_node_block(void* block) noexcept {
    if (spare_blocks.count == spare_blocks.room) return ::operator delete(block);
    spare_blocks.blocks[spare_blocks.count++] = block;
}

}  // namespace lamina::detail::expressions
