// cuFFT's rules for layouts, as pure functions.
#include "fft/engines/cufft/layout.hpp"

#include <algorithm>

namespace lamina::detail::cufft {
namespace {

constexpr std::size_t most_axes = 3;

// cufftMakePlanMany64 restricts the lengths of a transform whose data spans more elements than this.
constexpr Index most_unrestricted_elements = Index{1} << 32;
constexpr Index largest_factor_when_restricted = 17;

struct Step {
    Index length;
    Index stride;  // in bytes
};

// The input or the output of a problem with at most one batch loop.
struct Data {
    std::string name;
    Index element_bytes;
    bool is_aligned;
    std::vector<Step> axes;
    std::vector<Step> batch;

    std::vector<Step> steps() const {
        std::vector<Step> all = axes;
        all.insert(all.end(), batch.begin(), batch.end());
        return all;
    }

    Index span_elements() const {
        Index last_byte = 0;
        for (const Step& step : steps()) last_byte += (step.length - 1) * step.stride;
        return last_byte / element_bytes + 1;
    }
};

Data data_of(const Problem& problem, Index Loop::*stride) {
    const bool is_input = stride == &Loop::input_stride;
    const bool is_real = problem.kind == (is_input ? TransformKind::real_to_complex : TransformKind::complex_to_real);
    Data data{is_input ? "input" : "output",
              is_real ? real_bytes(problem.precision) : complex_bytes(problem.precision),
              is_input ? problem.input_is_complex_aligned : problem.output_is_complex_aligned,
              {},
              {}};
    for (const Loop& axis : problem.axes) data.axes.push_back({axis.length, axis.*stride});
    for (const Loop& loop : problem.batch) data.batch.push_back({loop.length, loop.*stride});
    if (problem.kind != TransformKind::complex_to_complex && !is_real)
        data.axes.back().length = data.axes.back().length / 2 + 1;
    return data;
}

bool has_gaps(const Data& data) {
    Index elements = 1;
    for (const Step& step : data.steps()) elements *= step.length;
    return elements != data.span_elements();
}

bool has_only_small_factors(Index length) {
    for (Index factor = 2; factor <= largest_factor_when_restricted; ++factor) {
        while (length % factor == 0) length /= factor;
    }
    return length == 1;
}

std::optional<std::string> obstacle_in(const Data& data, const Problem& problem) {
    if (!data.is_aligned) return "the " + data.name + " does not start on a multiple of a complex number's size";
    for (const Step& step : data.steps()) {
        if (step.stride <= 0 || step.stride % data.element_bytes != 0) {
            return "a stride of the " + data.name + " is not a positive whole number of elements";
        }
    }
    for (std::size_t axis = 1; axis < data.axes.size(); ++axis) {
        const Index outer = data.axes[axis - 1].stride;
        const Step inner = data.axes[axis];
        if (outer % inner.stride != 0 || outer / inner.stride < inner.length) {
            return "the axes of the " + data.name + " do not nest one within another";
        }
    }
    if (data.span_elements() >= most_unrestricted_elements) {
        const bool is_odd_real =
            problem.kind != TransformKind::complex_to_complex && problem.axes.back().length % 2 != 0;
        if (is_odd_real || !std::ranges::all_of(problem.axes, has_only_small_factors, &Loop::length)) {
            return "over 2^32 elements, lengths must have no prime factor above 17, and a real one must be even";
        }
    }
    return std::nullopt;
}

Side side_of(const Data& data) {
    Side side{{data.axes.front().length}, data.axes.back().stride / data.element_bytes, 0};
    for (std::size_t axis = 1; axis < data.axes.size(); ++axis) {
        side.embed.push_back(data.axes[axis - 1].stride / data.axes[axis].stride);
    }
    const Index whole_signal_bytes = data.axes.front().length * data.axes.front().stride;
    side.distance = (data.batch.empty() ? whole_signal_bytes : data.batch.front().stride) / data.element_bytes;
    return side;
}

}  // namespace

std::optional<std::string> obstacle_to(const Problem& problem) {
    if (problem.axes.size() > most_axes) return "it transforms at most three axes";
    if (problem.batch.size() > 1) return "it takes only one batch stride";
    const Data input = data_of(problem, &Loop::input_stride);
    if (auto obstacle = obstacle_in(input, problem)) return obstacle;
    if (auto obstacle = obstacle_in(data_of(problem, &Loop::output_stride), problem)) return obstacle;
    if (problem.kind == TransformKind::complex_to_real) {
        if (!problem.may_overwrite_input) return "a complex-to-real transform destroys its input";
        // The manual says that the input's buffer is overwritten, and not which of its bytes.
        if (has_gaps(input)) return "a complex-to-real transform may write to the gaps in its input";
    }
    return std::nullopt;
}

AdvancedLayout advanced_layout(const Problem& problem) {
    AdvancedLayout layout{
        {}, side_of(data_of(problem, &Loop::input_stride)), side_of(data_of(problem, &Loop::output_stride))};
    for (const Loop& axis : problem.axes) layout.lengths.push_back(axis.length);
    if (!problem.batch.empty()) layout.batch = problem.batch.front().length;

    // In place, cuFFT wants the real side padded to the size of the complex one, even where there is only one row.
    if (problem.in_place && problem.kind != TransformKind::complex_to_complex) {
        const bool is_forward = problem.kind == TransformKind::real_to_complex;
        Side& real = is_forward ? layout.input : layout.output;
        const Side& complex = is_forward ? layout.output : layout.input;
        real.embed.back() = 2 * complex.embed.back();
        real.distance = 2 * complex.distance;
    }
    return layout;
}

}  // namespace lamina::detail::cufft
