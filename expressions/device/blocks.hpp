// What the launches of expressions and of patches have in common.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>

#include <lamina/errors.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/block.hpp"
#include "core/support/message.hpp"
#include "expressions/tiling.hpp"

namespace lamina::detail::expressions {

inline Processor processor_of(const DeviceState& device) {
    return device.info().is_cpu ? Processor::cpu : Processor::gpu;
}

// Whether a kernel must number so many things in 64 bits, whose division is slow on a GPU.
inline bool needs_64_bits(Index count) { return count > std::numeric_limits<std::uint32_t>::max(); }

// The threads of a block, a power of two. It is the same for every shape, as some drivers compile again for each size.
inline Index threads_for(const backend::Kernel& kernel, const DeviceState& device) {
    if (processor_of(device) == Processor::cpu) return 1;
    const Index most = std::min(block_threads, kernel.attributes().max_threads_per_block);
    return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(most)));
}

inline Launch blocks_for(const DeviceState& device, Index total_threads, Index threads) {
    const Index blocks = divide_up(total_threads, threads);
    if (const Index most = device.abilities().compiler->limits().max_blocks.x; blocks > most) {
        fail<Unsupported>("expression", "it needs ", blocks, " blocks, and ", device.info().id, " launches at most ",
                          most);
    }
    return {.blocks = {blocks}, .threads = {threads}};
}

// Where element (0, ..., 0) is, for a kernel that takes the whole allocation.
inline Index offset_in_allocation(const View& view) {
    const BufferState& buffer = Access::state(view.buffer);
    return static_cast<Index>(buffer.block->region.offset + buffer.offset) + view.layout.offset;
}

}  // namespace lamina::detail::expressions
