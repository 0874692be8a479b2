// The vector loops that the host runs a program with, each over one block of elements.
#pragma once

#include <array>
#include <cstddef>

#include "expressions/ir/program.hpp"

namespace lamina::detail::expressions {

// A block is padded to a multiple of this many elements, so that arithmetic has no loop for a remainder. A value that
// is the same along a row is held only this many times.
inline constexpr Index group_length = 16;

// Where the values of a block are. A value's element `i` is at index `i & mask`: all bits set if it varies along the
// row, and `group_length - 1` if not.
struct Strip {
    std::byte* data = nullptr;
    Index mask = -1;
};

// The positions in `strips` of a primitive's result and arguments.
struct Wiring {
    int result = 0;
    std::array<int, Instruction::max_arguments> arguments = {};
};

// `count` is a multiple of group_length. The result may be in the place of an argument of its own size.
using Arithmetic = void (*)(const Strip* strips, const Wiring& wiring, Index count);

// Between `count` elements, `stride` bytes apart, and the strips of their parts. A load fills the padding too.
using Load = void (*)(const std::byte* source, Index stride, const Strip* parts, Index count);
using Store = void (*)(std::byte* target, Index stride, const Strip* parts, Index count);

// A check or a gather. `memory` is the report or the table, and `count` leaves out the padding, which is filled too.
using Indexing = void (*)(std::byte* memory, const Strip* strips, const Wiring& wiring, Index count);

// Adds each of `count` elements to the one of a dense array at its position, unless that is negative.
using AddAt = void (*)(std::byte* target, const Strip* parts, const Index* positions, Index count);

// `winners` and `candidates` are each a strip of values and one of their positions.
struct Searcher {
    using Contest = void (*)(const Strip* winners, Index first, const Strip* candidates, Index count);
    Contest each = nullptr;   // of each candidate with a winner of its own, from the `first` on
    Contest along = nullptr;  // of all with one winner
};

struct Reducer {
    // Combines each of `count` values into its accumulator.
    void (*accumulate)(std::byte* accumulators, const std::byte* values, Index count) = nullptr;
    // Combines `count` accumulators, a power of two, into the first, in pairs.
    void (*fold)(std::byte* accumulators, Index count) = nullptr;
};

struct Routines {
    std::array<std::array<Arithmetic, lane_count>, primitive_count> arithmetic = {};
    std::array<Load, number_traits.size()> loads = {};
    std::array<Store, number_traits.size()> stores = {};
    std::array<std::array<Reducer, lane_count>, 3> reducers = {};    // by Reduction
    std::array<std::array<Searcher, lane_count>, 2> searchers = {};  // argmin, then argmax
    std::array<Indexing, lane_count> checks = {};
    std::array<Indexing, number_traits.size()> gathers = {};  // of one part
    std::array<AddAt, number_traits.size()> scatters = {};
};

// For the best instruction set that the processor has.
const Routines& routines();

}  // namespace lamina::detail::expressions
