// Turns runs on points into runs on the memory of two views.
#include "fft/toolbox/trigonometric/mixer.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/layout/extent.hpp"

namespace lamina::detail::toolbox {

void Mixer::mix(const Queue& queue, std::span<const Run> runs, const View& input, const View& output) const {
    // An axis of one element may have any stride at all.
    const auto stride = [real = real_bytes(precision_)](const View& view, Index axis) {
        return view.layout.shape[axis] == 1 ? 0 : view.layout.strides[axis] / real;
    };
    const auto position = [&](const View& view, const Points& points) -> Progression {
        return {points.index.first * stride(view, -1) + (points.part == Part::imaginary ? 1 : 0),
                points.index.step * stride(view, -1)};
    };

    Mixing mixing;
    mixing.loop_count = std::max<Index>(rank_of(input.layout) - 1, 1);
    for (Index axis = 0; axis + 1 < rank_of(input.layout); ++axis) {
        mixing.loops[axis] = {input.layout.shape[axis], stride(input, axis), stride(output, axis)};
        mixing.line_count *= input.layout.shape[axis];
    }
    const Loop& last = mixing.loops[mixing.loop_count - 1];
    mixing.goes_across =
        last.length >= least_lines_across && (std::abs(last.input_stride) < std::abs(stride(input, -1)) ||
                                              std::abs(last.output_stride) < std::abs(stride(output, -1)));

    Weights<double> weights{};
    for (std::size_t at = 0; at < runs.size(); ++at) {
        const Run& run = runs[at];
        const Term& second = run.second ? *run.second : run.first;
        mixing.runs[at] = {
            run.count,
            run.second ? 2 : 1,
            position(output, run.target),
            {{{position(input, run.first.points), run.first.angle}, {position(input, second.points), second.angle}}}};
        weights[at] = {run.first.weight, second.weight};
    }

    Submission submission(queue);
    const Operand from = submission.reads(input);
    const Operand to = submission.writes(output);
    launch(submission, mixing, weights, from, to);
}

}  // namespace lamina::detail::toolbox
