// What routing makes of a task: a list of steps, with no memory and no kernels.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <lamina/detail/function_ref.hpp>

#include "fft/planner/task.hpp"

namespace lamina::detail::planner {

// One launch of the engine for each iteration of `repeats`.
struct EngineCall {
    Problem problem;
    std::vector<Loop> repeats;
};

struct Copy {
    std::vector<Loop> loops;
    Index element_size = 0;
};

// Writes zeros, by the loops' output strides.
struct Clear {
    std::vector<Loop> loops;
    Index element_size = 0;
};

// A kernel of fft/plan/pointwise.cl, which describes them. Each walks its output, with k along the last loop.
struct Pointwise {
    enum class Kernel { scale, symmetrise, mirror, chirp, chirp_filter, multiply };

    Kernel kernel = Kernel::scale;
    Precision precision = Precision::f32;
    std::vector<Loop> loops;
    Index element_size = complex_bytes(precision);
    Index signal_length = 0;
    fft::Direction direction = fft::Direction::forward;
    double scale = 1;
};

struct Step {
    Place from;
    Place to;
    std::variant<EngineCall, Copy, Clear, Pointwise> action;
    std::string staged_because = {};  // empty unless it makes or empties a packed copy for the engine's sake
};

struct Schedule {
    std::vector<Step> steps;
    Index scratch_bytes = 0;   // without the engine's own
    double pending_scale = 1;  // what the engine left for a later step

    // The first step that stages the caller's array, or null.
    const Step* staging_of(Store store) const;
};

// None if the task cannot be done by the means at hand.
using Attempt = std::optional<Schedule>;
// Routes a part of a larger task.
using Solver = FunctionRef<Attempt(const Task&)>;

// One step, whose scratch is that of `task`.
Schedule single(const Task& task, const Step& step);

// One after another, or none if any is none.
Attempt sequence(std::initializer_list<Attempt> parts);

// Followed by a pass over the task's output, if there is a scale to apply.
Attempt scaled(Attempt attempt, const Task& task);

}  // namespace lamina::detail::planner
