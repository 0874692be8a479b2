// Transforms one axis at a time, as VkFFT itself does, and checks each against what VkFFT gets right.
#include "fft/engines/vkfft/schedule.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "core/support/message.hpp"
#include "fft/engines/vkfft/tiling.hpp"

namespace lamina::detail::vkfft {
namespace {

// One axis of the array as each place holds it.
struct Dimension {
    Index length = 1;  // of the spectrum
    Index input_stride = 0;
    Index output_stride = 0;
    Index scratch_stride = 0;

    Loop between(Place source, Place target) const { return {length, stride(source), stride(target)}; }
    Index stride(Place place) const {
        if (place == Place::scratch) return scratch_stride;
        return place == Place::input ? input_stride : output_stride;
    }
};

// The transform of one of the problem's axes.
struct Leg {
    std::size_t axis;
    TransformKind kind;
    Place source;
    Place target;
};

bool is_real(TransformKind kind) { return kind != TransformKind::complex_to_complex; }

// The transformed axes, then the batch.
std::vector<Dimension> dimensions_of(const Problem& problem) {
    std::vector<Dimension> dimensions;
    for (const auto* loops : {&problem.axes, &problem.batch}) {
        for (const Loop& loop : *loops) dimensions.push_back({loop.length, loop.input_stride, loop.output_stride});
    }
    if (is_real(problem.kind)) dimensions[problem.axes.size() - 1].length = problem.axes.back().length / 2 + 1;
    return dimensions;
}

// Lays the spectrum out with no gaps, the halved axis fastest and the others in the input's order. Gives its bytes.
Index pack_in_scratch(std::vector<Dimension>& dimensions, const Problem& problem) {
    std::vector<std::size_t> order(dimensions.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t axis) {
        return axis + 1 == problem.axes.size() ? -1 : std::abs(dimensions[axis].input_stride);
    });
    Index bytes = complex_bytes(problem.precision);
    for (const std::size_t axis : order) {
        dimensions[axis].scratch_stride = bytes;
        bytes *= dimensions[axis].length;
    }
    return bytes;
}

std::vector<Leg> legs_of(const Problem& problem) {
    const std::size_t last = problem.axes.size() - 1;
    const bool ends_real = problem.kind == TransformKind::complex_to_real;
    // 1.2.26 and 1.3.4 would transform the other axes of a complex-to-real input where it lies.
    const Place spectrum = !ends_real ? Place::output : problem.may_overwrite_input ? Place::input : Place::scratch;

    std::vector<Leg> legs;
    const auto add = [&](std::size_t axis, TransformKind kind, Place target) {
        legs.push_back({axis, kind, legs.empty() ? Place::input : spectrum, target});
    };
    if (!ends_real) add(last, problem.kind, spectrum);
    for (std::size_t axis = last; axis-- > 0;) add(axis, TransformKind::complex_to_complex, spectrum);
    if (ends_real) add(last, problem.kind, Place::output);
    return legs;
}

Sweep sweep_of(const Leg& leg, const std::vector<Dimension>& dimensions, const Problem& problem) {
    std::vector<Loop> others;
    std::vector<Loop> other_axes;
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        if (axis == leg.axis) continue;
        others.push_back(dimensions[axis].between(leg.source, leg.target));
        if (axis < problem.axes.size()) other_axes.push_back(others.back());
    }
    // Paired rows of a spectrum would swap the imaginary parts of their DC and Nyquist terms, which NumPy ignores.
    const bool may_pair = leg.kind == TransformKind::real_to_complex ||
                          (leg.kind == TransformKind::complex_to_real && problem.input_is_hermitian);
    return {.line = {leg.kind, problem.precision, problem.direction, problem.axes[leg.axis].length},
            .along = dimensions[leg.axis].between(leg.source, leg.target),
            .across = simplified(std::move(others)),
            .pairable = may_pair ? other_axes : std::vector<Loop>{}};
}

bool holds_reals(Place place, const Problem& problem) {
    return problem.kind == (place == Place::input ? TransformKind::real_to_complex : TransformKind::complex_to_real);
}

// Whether every row of the input or the output starts where a complex element could.
bool is_complex_aligned(Place place, const std::vector<Dimension>& dimensions, const Problem& problem) {
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        if (holds_reals(place, problem) && axis + 1 == problem.axes.size()) continue;
        if (dimensions[axis].stride(place) % complex_bytes(problem.precision) != 0) return false;
    }
    return place == Place::input ? problem.input_is_complex_aligned : problem.output_is_complex_aligned;
}

// 1.2.26 and 1.3.4 load a complex element whole, and load a long real row as complex elements.
std::optional<Refusal> refuse_misaligned(const std::vector<Dimension>& dimensions, const Problem& problem,
                                         const Target& target) {
    for (const Place place : {Place::input, Place::output}) {
        if (is_complex_aligned(place, dimensions, problem)) continue;
        const char* name = place == Place::input ? "input" : "output";
        if (!holds_reals(place, problem)) {
            return Refusal{message("the ", name, " has an offset or a stride that is not a multiple of ",
                                   complex_bytes(problem.precision), " bytes")};
        }
        if (const Index length = problem.axes.back().length; !is_short_row(length, problem.precision, target)) {
            return Refusal{message("a real row of ", length, " points may not fit in local memory, and one of the ",
                                   name, " starts on an odd element")};
        }
    }
    return std::nullopt;
}

// 1.2.26 refuses it. 1.3.4 has another algorithm for it, which is not relied on.
std::optional<Refusal> refuse_long_odd_real(const Problem& problem, const Target& target) {
    const Index length = problem.axes.back().length;
    if (!is_real(problem.kind) || length % 2 == 0 || is_short_row(length, problem.precision, target)) {
        return std::nullopt;
    }
    return Refusal{message("a real row of odd length ", length, " may not fit in local memory")};
}

std::optional<Refusal> refuse_length(Index length, const Target& target) {
    // 1.2.26 refuses it, and 1.3.4 writes nothing.
    if (length == 1) return Refusal{"an axis has length 1"};
    if (!fits_three_passes(length, target)) return Refusal{message("length ", length, " needs over three passes")};
    if (target.has_faulty_radix_11_and_13 && (length % 11 == 0 || length % 13 == 0)) {
        return Refusal{message("this driver gets the factors 11 and 13 of length ", length, " wrong")};
    }
    return std::nullopt;
}

}  // namespace

std::variant<Schedule, Refusal> schedule(const Problem& problem, const Target& target) {
    for (const Loop& axis : problem.axes) {
        if (auto refusal = refuse_length(axis.length, target)) return *refusal;
    }
    if (auto refusal = refuse_long_odd_real(problem, target)) return *refusal;
    std::vector<Dimension> dimensions = dimensions_of(problem);
    if (auto refusal = refuse_misaligned(dimensions, problem, target)) return *refusal;

    Schedule result;
    const std::vector<Leg> legs = legs_of(problem);
    if (legs.front().target == Place::scratch) result.scratch_bytes = pack_in_scratch(dimensions, problem);
    for (const Leg& leg : legs) {
        const std::vector<Tiling> tilings = tilings_of(sweep_of(leg, dimensions, problem), target);
        if (tilings.empty()) {
            return Refusal{is_real(leg.kind) ? "the halved axis is not contiguous in both arrays"
                                             : "no axis is contiguous in both arrays, or a transformed one runs "
                                               "backwards or in too small steps"};
        }
        for (const Tiling& tiling : tilings) {
            if (tiling.repeats.loops.size() > max_loops) {
                return Refusal{message("more than ", max_loops, " of the axes do not merge")};
            }
            const double scale = &leg == &legs.back() ? problem.scale : 1;
            result.steps.push_back({tiling.tile, leg.source, leg.target, tiling.repeats, scale});
        }
    }
    return result;
}

}  // namespace lamina::detail::vkfft
