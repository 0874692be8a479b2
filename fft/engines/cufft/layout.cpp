// cuFFT's rules for layouts, as pure functions.
#include "fft/engines/cufft/layout.hpp"

#include <algorithm>

#include "core/layout/extent.hpp"
#include "core/support/arithmetic.hpp"

namespace lamina::detail::cufft {
namespace {

constexpr std::size_t most_axes = 3;

// cufftMakePlanMany64 restricts the lengths of a transform whose data spans more elements than this.
constexpr Index most_unrestricted_elements = Index{1} << 32;
constexpr Index largest_factor_when_restricted = 17;

// The batch, if there is one, and then the axes.
Layout layout_on(const Problem& problem, Side side) {
    return layout_of(loops_of(problem, side), side, element_bytes(problem, side));
}

std::optional<std::string> obstacle_in(const Problem& problem, Side side) {
    const std::string name = side == Side::input ? "input" : "output";
    const Layout layout = layout_on(problem, side);
    if (!(side == Side::input ? problem.input_is_complex_aligned : problem.output_is_complex_aligned)) {
        return "the " + name + " does not start on a multiple of a complex number's size";
    }
    if (std::ranges::any_of(layout.strides,
                            [&](Index stride) { return stride <= 0 || stride % layout.element_size != 0; })) {
        return "a stride of the " + name + " is not a positive whole number of elements";
    }
    for (Index axis = std::ssize(problem.batch) + 1; axis < rank_of(layout); ++axis) {
        const Index outer = layout.strides[axis - 1];
        if (outer % layout.strides[axis] != 0 || outer / layout.strides[axis] < layout.shape[axis]) {
            return "the axes of the " + name + " do not nest one within another";
        }
    }
    const bool is_odd_real = problem.kind != TransformKind::complex_to_complex && problem.axes.back().length % 2 != 0;
    const auto has_large_factor = [](const Loop& axis) {
        return !has_only_factors_up_to(largest_factor_when_restricted, axis.length);
    };
    if (byte_span(layout).size() / layout.element_size >= most_unrestricted_elements &&
        (is_odd_real || std::ranges::any_of(problem.axes, has_large_factor))) {
        return "over 2^32 elements, lengths must have no prime factor above 17, and a real one must be even";
    }
    return std::nullopt;
}

Embedding embedding_of(const Problem& problem, Side side) {
    const Layout layout = layout_on(problem, side);
    const Shape& shape = layout.shape;
    const Strides& strides = layout.strides;
    const Index element_size = layout.element_size;
    const Index first = std::ssize(problem.batch);
    const Index distance = first > 0 ? strides[0] : shape[0] * strides[0];
    Embedding embedding{{shape[first]}, strides[-1] / element_size, distance / element_size};
    for (Index axis = first + 1; axis < std::ssize(shape); ++axis)
        embedding.embed.push_back(strides[axis - 1] / strides[axis]);
    return embedding;
}

}  // namespace

std::optional<std::string> obstacle_to(const Problem& problem) {
    if (problem.axes.size() > most_axes) return "it transforms at most three axes";
    if (problem.batch.size() > 1) return "it takes only one batch stride";
    if (auto obstacle = obstacle_in(problem, Side::input)) return obstacle;
    if (auto obstacle = obstacle_in(problem, Side::output)) return obstacle;

    if (problem.kind == TransformKind::complex_to_real) {
        if (!problem.may_overwrite_input) return "a complex-to-real transform destroys its input";
        // The manual says that the input's buffer is overwritten, and not which of its bytes.
        const Layout input = layout_on(problem, Side::input);
        if (byte_span(input).size() != element_count(input.shape) * input.element_size) {
            return "a complex-to-real transform may write to the gaps in its input";
        }
    }
    return std::nullopt;
}

AdvancedLayout advanced_layout(const Problem& problem) {
    AdvancedLayout layout{{}, embedding_of(problem, Side::input), embedding_of(problem, Side::output)};
    for (const Loop& axis : problem.axes) layout.lengths.push_back(axis.length);
    if (!problem.batch.empty()) layout.batch = problem.batch.front().length;

    // In place, cuFFT wants the real side padded to the size of the complex one, even where there is only one row.
    if (problem.in_place && problem.kind != TransformKind::complex_to_complex) {
        const bool is_forward = problem.kind == TransformKind::real_to_complex;
        Embedding& real = is_forward ? layout.input : layout.output;
        const Embedding& complex = is_forward ? layout.output : layout.input;
        real.embed.back() = 2 * complex.embed.back();
        real.distance = 2 * complex.distance;
    }
    return layout;
}

}  // namespace lamina::detail::cufft
