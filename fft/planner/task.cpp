// The loops, sizes and scale of a task.
#include "fft/planner/task.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/support/arithmetic.hpp"

namespace lamina::detail::planner {

Place Task::take_scratch(Index bytes) {
    // What GPUs ask of a buffer's start, so that engines reach scratch by their fastest path.
    constexpr Index alignment = 256;
    const Place place{Store::scratch, round_up(scratch_bytes, alignment)};
    scratch_bytes = place.offset + bytes;
    return place;
}

double Task::scale() const {
    const auto points = static_cast<double>(iteration_count(problem.axes));
    if (divisor == Divisor::one) return 1;
    return 1 / (divisor == Divisor::points ? points : std::sqrt(points));
}

bool is_real(const Problem& problem, Side side) {
    return problem.kind == (side == Side::input ? TransformKind::real_to_complex : TransformKind::complex_to_real);
}

Index element_bytes(const Problem& problem, Side side) {
    return is_real(problem, side) ? real_bytes(problem.precision) : complex_bytes(problem.precision);
}

std::vector<Loop> loops_of(const Problem& problem, Side side) {
    std::vector<Loop> loops = problem.batch;
    for (const Loop& axis : problem.axes) loops.push_back(axis);
    if (problem.kind != TransformKind::complex_to_complex && !is_real(problem, side)) {
        loops.back().length = halved_length(loops.back().length);
    }
    return loops;
}

std::vector<Loop> loops_between(const Problem& from, const Problem& to, Side side) {
    std::vector<Loop> loops = loops_of(from, side);
    const std::vector<Loop> targets = loops_of(to, side);
    for (std::size_t at = 0; at < loops.size(); ++at) {
        loops[at] = {loops[at].length, stride_of(loops[at], side), stride_of(targets[at], side)};
    }
    return loops;
}

Index iteration_count(const std::vector<Loop>& loops) {
    Index count = 1;
    for (const Loop& loop : loops) count *= loop.length;
    return count;
}

Layout layout_of(const std::vector<Loop>& loops, Side side, Index element_size, Index offset) {
    Layout layout{.shape = {}, .strides = {}, .offset = offset, .element_size = element_size};
    for (const Loop& loop : loops) {
        if (loop.length == 1) continue;
        layout.shape.push_back(loop.length);
        layout.strides.push_back(stride_of(loop, side));
    }
    return layout;
}

Task normalised(Task task) {
    Problem& problem = task.problem;
    const auto sortable_end = problem.axes.end() - (problem.kind == TransformKind::complex_to_complex ? 0 : 1);
    std::sort(problem.axes.begin(), sortable_end, [](const Loop& left, const Loop& right) {
        return std::abs(left.output_stride) > std::abs(right.output_stride);
    });

    LoopNest batch = simplified(std::move(problem.batch));
    problem.batch = std::move(batch.loops);
    task.from = task.from.moved(batch.input_shift, problem.precision);
    task.to = task.to.moved(batch.output_shift, problem.precision);
    return task;
}

}  // namespace lamina::detail::planner
