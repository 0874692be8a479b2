// The one walker over strided data on the host: it deals the tiles of a pass out to threads.
#pragma once

#include <array>
#include <functional>

#include <lamina/detail/function_ref.hpp>
#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

#include "core/elementwise/tiling.hpp"

namespace lamina::detail {

// `address + bytes`, also for the null address of an operand that has no memory.
inline std::byte* displaced(std::byte* address, Index bytes) {
    return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) + bytes);
}

// One tile of a pass, in memory.
struct HostTile {
    const Tiling& tiling;
    std::span<std::byte* const> addresses;  // that the tiling's shifts count from
    int worker = 0;                         // the number of the thread that has the tile
    Index columns = 0;
    Index rows = 0;
    std::array<Index, Dims::capacity + 2> places = {};  // which tile it is along x, y and each outer axis

    // Where row `y` of the tile starts in an operand. Rows are tiling.y.strides apart.
    std::byte* row(std::size_t operand, Index y = 0) const { return displaced(addresses[operand], offset(operand, y)); }
    Index offset(std::size_t operand, Index y) const;
    // The index of the first element of row `y` along x (axis 0), y (axis 1) or an outer axis.
    Index coordinate(std::size_t axis, Index y) const {
        return axis == 0 ? places[0] * tiling.x_span : axis == 1 ? places[1] * tiling.y_span + y : places[axis];
    }
};

// How many threads pay for themselves, if each needs that many elements to do.
int workers_for(const Tiling& tiling, Index elements_for_a_worker);

// Calls `work` for every tile, and returns when all are done. `work` does not throw.
void for_each_tile(const Tiling& tiling, std::span<std::byte* const> addresses, int workers,
                   FunctionRef<void(const HostTile&)> work);

// The same in the order of a queue. It writes the first of the operands, and reads the others. Either the device runs
// host code and reaches them all, or they are all in memory that only transfers reach. An input with no buffer is only
// counted through, from a null address.
void walk_on_host(const Queue& queue, Tiling tiling, std::span<const View> operands, int workers,
                  std::function<void(const HostTile&)> work);

}  // namespace lamina::detail
