// The second step of a call: its two layouts as the fewest loops, and how they overlap.
#pragma once

#include "fft/planner/check.hpp"
#include "fft/planner/task.hpp"

namespace lamina::detail::planner {

// All that routing knows of one of a call's arrays.
struct OperandLayout {
    Strides strides;
    bool is_complex_aligned = true;
    bool is_device_visible = true;

    bool operator==(const OperandLayout&) const = default;
};

// Whether two arrays share bytes. `same_start` is about element (0, ..., 0).
enum class Aliasing { none, same_start, elsewhere };

// A call without its addresses, so calls at any offsets share one.
struct Arrangement {
    fft::Direction direction = fft::Direction::forward;
    Aliasing aliasing = Aliasing::none;
    OperandLayout input;
    OperandLayout output;

    bool operator==(const Arrangement&) const = default;
};

enum class Overlap { disjoint, in_place, partial };

struct ReducedCall {
    Task task;
    Overlap overlap = Overlap::disjoint;
    bool input_is_device_visible = true;
    bool output_is_device_visible = true;
};

TransformKind kind_of(const Specification& specification, fft::Direction direction);
// What the unnormalised result is multiplied by.
double scale_of(const Specification& specification, fft::Direction direction);

// For a shape that has elements.
ReducedCall reduce(const Specification& specification, const Arrangement& arrangement);

}  // namespace lamina::detail::planner
