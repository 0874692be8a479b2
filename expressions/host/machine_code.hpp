// A plain formula as one loop of machine code, whose values never leave the registers.
//
// The steps of a schedule pass their values through the cache, which is free beside an exp() but takes three times as
// long as a loop written by hand when all that they do is add and multiply.
#pragma once

#include "expressions/host/schedule.hpp"

namespace lamina::detail::expressions {

// One operand's way through a tile. Strides are in bytes.
struct Cursor {
    std::byte* row = nullptr;
    Index x_stride = 0;
    Index y_stride = 0;
};

// Assigns a tile, and moves the cursors past it. `homes` is a worker's memory, with the schedule's constants in place.
using TileLoop = void (*)(Cursor* cursors, std::byte* homes, Index columns, Index rows);

// Null if the formula is not plain arithmetic in one precision, if the processor or the build cannot do it, or if
// LAMINA_JIT is off. The schedule's steps then do the work.
TileLoop machine_code_for(const Pass& pass, const Schedule& schedule);

}  // namespace lamina::detail::expressions
