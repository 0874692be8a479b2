// Drops axes of length 1, orders and merges the rest, and classifies the overlap.
#include "fft/planner/reduce.hpp"

#include <algorithm>

#include "core/layout/overlap.hpp"

namespace lamina::detail::planner {
namespace {

Divisor divisor_of(fft::Norm norm, fft::Direction direction) {
    if (norm == fft::Norm::ortho) return Divisor::root_of_points;
    const auto scaled_by = direction == fft::Direction::forward ? fft::Norm::forward : fft::Norm::backward;
    return norm == scaled_by ? Divisor::points : Divisor::one;
}

Problem problem_of(const Specification& specification, const Arrangement& arrangement) {
    Problem problem;
    problem.kind = kind_of(specification, arrangement.direction);
    problem.precision = specification.precision;
    problem.direction = arrangement.direction;

    const Axes& axes = specification.axes;
    const Shape& shape = specification.signal_shape;
    const auto loop_along = [&](Index axis) {
        return Loop{shape[axis], arrangement.input.strides[axis], arrangement.output.strides[axis]};
    };
    for (Index axis = 0; axis < static_cast<Index>(shape.size()); ++axis) {
        if (shape[axis] > 1 && std::find(axes.begin(), axes.end(), axis) == axes.end()) {
            problem.batch.push_back(loop_along(axis));
        }
    }
    for (const Index axis : axes) {
        if (shape[axis] > 1) problem.axes.push_back(loop_along(axis));
    }
    // An axis of length 1 stays if it is the halved one, which changes the element type, or if there is no other.
    if (problem.axes.empty() || (specification.is_real && shape[axes[-1]] == 1)) {
        problem.axes.push_back({1, element_bytes(problem, Side::input), element_bytes(problem, Side::output)});
    }
    return problem;
}

// Whether each line of the output lies on the line of the input that it is made from.
bool has_strides_of_in_place(const Problem& problem) {
    std::vector<Loop> loops = loops_of(problem, Side::input);
    if (problem.kind != TransformKind::complex_to_complex) {
        if (loops.back().input_stride != element_bytes(problem, Side::input)) return false;
        if (loops.back().output_stride != element_bytes(problem, Side::output)) return false;
        loops.pop_back();
    }
    return std::all_of(loops.begin(), loops.end(),
                       [](const Loop& loop) { return loop.input_stride == loop.output_stride; });
}

}  // namespace

TransformKind kind_of(const Specification& specification, fft::Direction direction) {
    if (!specification.is_real) return TransformKind::complex_to_complex;
    return direction == fft::Direction::forward ? TransformKind::real_to_complex : TransformKind::complex_to_real;
}

double scale_of(const Specification& specification, fft::Direction direction) {
    Task task{.problem = {}, .divisor = divisor_of(specification.norm, direction)};
    for (const Index axis : specification.axes) task.problem.axes.push_back({specification.signal_shape[axis]});
    return task.scale();
}

ReducedCall reduce(const Specification& specification, const Arrangement& arrangement) {
    Problem problem = problem_of(specification, arrangement);
    const bool input_is_writable = !may_overlap_itself(
        layout_of(loops_of(problem, Side::input), Side::input, element_bytes(problem, Side::input)));

    Overlap overlap = arrangement.aliasing == Aliasing::none ? Overlap::disjoint : Overlap::partial;
    if (arrangement.aliasing == Aliasing::same_start && input_is_writable && has_strides_of_in_place(problem)) {
        overlap = Overlap::in_place;
    }
    problem.in_place = overlap == Overlap::in_place;
    // The input of an inverse real transform in place reaches past the output, and those bytes are still the caller's.
    const bool output_covers_input = problem.in_place && problem.kind != TransformKind::complex_to_real;
    problem.may_overwrite_input = output_covers_input || (specification.overwrite_input && input_is_writable);

    return {
        .task = normalised({
            .problem = std::move(problem),
            .divisor = divisor_of(specification.norm, arrangement.direction),
            .from = {Store::input, 0, arrangement.input.is_complex_aligned},
            .to = {Store::output, 0, arrangement.output.is_complex_aligned},
        }),
        .overlap = overlap,
        .input_is_device_visible = arrangement.input.is_device_visible,
        .output_is_device_visible = arrangement.output.is_device_visible,
    };
}

}  // namespace lamina::detail::planner
