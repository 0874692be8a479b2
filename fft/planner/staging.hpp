// Doing a task on packed copies in scratch.
#pragma once

#include <string>

#include "fft/planner/schedule.hpp"

namespace lamina::detail::planner {

// The order of a packed copy's loops.
enum class Order {
    like_other_side,  // so that an engine sees the same fastest axis on both
    rows,             // the batch outermost, and the last transformed axis fastest: what every engine likes best
};

// The task with one side moved to packed scratch. Its loops keep their positions.
Task on_scratch(Task task, Side side, Order order);

// Which sides are staged. `both_in_place` lets the two share their scratch.
enum class Staged { input, output, both_in_place, both };

struct Staging {
    Staged sides;
    Order order;

    bool has(Side side) const { return sides != (side == Side::input ? Staged::output : Staged::input); }
};

// Copies in, solves what remains, and copies out.
Attempt through_scratch(const Task& task, Staging staging, const std::string& reason, Solver solve);

}  // namespace lamina::detail::planner
