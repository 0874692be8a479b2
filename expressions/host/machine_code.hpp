// A plain formula as one loop of machine code, whose values never leave the registers.
//
// The steps of a block program pass their values through the cache, which is free beside an exp() but takes three times
// as long as a loop written by hand when all that they do is add and multiply.
#pragma once

#include <memory>

#include "expressions/host/block_program.hpp"

namespace lamina::detail::expressions {

// One operand's way through a tile. Strides are in bytes.
struct Cursor {
    std::byte* row = nullptr;
    Index x_stride = 0;
    Index y_stride = 0;
};

// Assigns a tile, and moves the cursors past it. `homes` is a worker's memory, with the block program's constants in
// place.
using TileLoop = void (*)(Cursor* cursors, std::byte* homes, Index columns, Index rows);

struct MachineCode {
    TileLoop loop = nullptr;            // null if the generator declined the formula
    std::shared_ptr<const void> pages;  // that hold it
    std::size_t page_bytes = 0;

    std::size_t bytes() const { return page_bytes; }
};

// Null if the formula is not plain arithmetic in one precision, if the processor or the build cannot do it, or if
// LAMINA_JIT is off. The block program's steps then do the work.
std::shared_ptr<const MachineCode> machine_code_for(const Pass& pass, const BlockProgram& blocks);

}  // namespace lamina::detail::expressions
