// Lays out the two arrays of a problem.
#include "tests/unit/fft/engines/cpu/problems.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>

namespace lamina::test::cpu {
namespace {

using Lengths = std::vector<Index>;
using AxisList = std::vector<std::size_t>;

struct Array {
    Lengths shape;
    Index element_bytes;
    Lengths strides = {};
};

// The signal, then the spectrum.
std::array<Array, 2> arrays_of(const Problem& problem, const Lengths& shape, const AxisList& axes) {
    Array signal{shape, complex_bytes(problem.precision)};
    Array spectrum = signal;
    if (problem.kind != TransformKind::complex_to_complex) {
        signal.element_bytes /= 2;
        spectrum.shape[axes.back()] = shape[axes.back()] / 2 + 1;
    }
    return {signal, spectrum};
}

void pack(Array& array) {
    array.strides.resize(array.shape.size());
    Index stride = array.element_bytes;
    for (std::size_t axis = array.shape.size(); axis-- > 0; stride *= array.shape[axis]) array.strides[axis] = stride;
}

void set_loops(Problem& problem, Array signal, const Array& spectrum, const AxisList& axes) {
    if (problem.in_place) {
        signal.strides = spectrum.strides;
        if (problem.kind != TransformKind::complex_to_complex) signal.strides[axes.back()] = signal.element_bytes;
    }
    const auto loop = [&](std::size_t axis) {
        detail::Loop result{signal.shape[axis], signal.strides[axis], spectrum.strides[axis]};
        if (problem.kind == TransformKind::complex_to_real) std::swap(result.input_stride, result.output_stride);
        return result;
    };
    for (const std::size_t axis : axes) problem.axes.push_back(loop(axis));
    for (std::size_t axis = 0; axis < signal.shape.size(); ++axis) {
        if (std::find(axes.begin(), axes.end(), axis) == axes.end()) problem.batch.push_back(loop(axis));
    }
}

Index below(std::mt19937& random, Index limit) { return static_cast<Index>(random() % limit); }
bool one_in(std::mt19937& random, Index odds) { return below(random, odds) == 0; }

Index random_length(std::mt19937& random, Index most) {
    if (one_in(random, 3)) return 1 + below(random, std::min<Index>(most, one_in(random, 2) ? 20 : 700));
    constexpr std::array<Index, 10> factors{2, 2, 2, 2, 2, 4, 3, 3, 5, 7};
    Index length = 1;
    for (Index count = 1 + below(random, 12); count > 0; --count) {
        const Index factor = factors[below(random, factors.size())];
        if (length * factor <= most) length *= factor;
    }
    return length;
}

// `contiguous_axis`, if it is an axis, is innermost and has no gaps.
void scramble(Array& array, std::mt19937& random, std::size_t contiguous_axis) {
    AxisList order(array.shape.size());  // innermost first
    std::iota(order.rbegin(), order.rend(), 0);
    if (one_in(random, 3)) std::shuffle(order.begin(), order.end(), random);
    std::stable_partition(order.begin(), order.end(), [&](std::size_t axis) { return axis == contiguous_axis; });
    const Index real = array.element_bytes == 4 ? 4 : 8;
    array.strides.resize(order.size());
    Index stride = array.element_bytes;
    for (const std::size_t axis : order) {
        const bool is_free = axis != contiguous_axis;
        if (is_free && one_in(random, 5)) stride += real * (1 + below(random, 4));
        array.strides[axis] = is_free && one_in(random, 8) ? -stride : stride;
        stride *= array.shape[axis];
    }
}

}  // namespace

Problem packed_problem(TransformKind kind, Precision precision, const Lengths& shape, const AxisList& axes,
                       bool in_place) {
    Problem problem;
    problem.kind = kind;
    problem.precision = precision;
    problem.direction = kind == TransformKind::complex_to_real ? fft::Direction::inverse : fft::Direction::forward;
    problem.in_place = in_place;
    auto arrays = arrays_of(problem, shape, axes);
    for (Array& array : arrays) pack(array);
    set_loops(problem, arrays[0], arrays[1], axes);
    return problem;
}

Problem random_problem(std::mt19937& random, Index most_points) {
    Problem problem;
    problem.kind = static_cast<TransformKind>(below(random, 3));
    problem.precision = one_in(random, 2) ? Precision::f32 : Precision::f64;
    const bool is_complex = problem.kind == TransformKind::complex_to_complex;
    const bool is_inverse = is_complex ? one_in(random, 2) : problem.kind == TransformKind::complex_to_real;
    problem.direction = is_inverse ? fft::Direction::inverse : fft::Direction::forward;
    problem.in_place = one_in(random, 3);
    problem.may_overwrite_input = one_in(random, 3);
    problem.scale = one_in(random, 2) ? 1 : 0.37;

    Lengths shape(1 + below(random, one_in(random, 5) ? 6 : 3));
    for (Index& length : shape) {
        length = random_length(random, &length == &shape.back() ? most_points : std::max<Index>(most_points / 8, 1));
        most_points /= length;
    }
    std::shuffle(shape.begin(), shape.end(), random);
    AxisList axes(shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    if (one_in(random, 2)) std::shuffle(axes.begin(), axes.end(), random);
    axes.erase(axes.begin(), axes.begin() + below(random, static_cast<Index>(axes.size())));

    auto arrays = arrays_of(problem, shape, axes);
    for (Array& array : arrays) scramble(array, random, problem.in_place && !is_complex ? axes.back() : shape.size());
    if (!problem.in_place && one_in(random, 6)) {
        // A broadcast input, or one of overlapping windows.
        Array& input = arrays[problem.kind == TransformKind::complex_to_real ? 1 : 0];
        input.strides[below(random, static_cast<Index>(shape.size()))] = below(random, 3) * input.element_bytes;
    }
    set_loops(problem, arrays[0], arrays[1], axes);
    return problem;
}

std::string describe(const Problem& problem) {
    constexpr std::array kinds{"complex", "real to complex", "complex to real"};
    std::ostringstream text;
    text << (problem.precision == Precision::f32 ? "f32 " : "f64 ") << kinds[static_cast<std::size_t>(problem.kind)]
         << (problem.direction == fft::Direction::inverse ? ", inverse" : "") << (problem.in_place ? ", in place" : "")
         << (problem.may_overwrite_input ? ", may overwrite" : "") << ", scale " << problem.scale;
    for (const auto* loops : {&problem.axes, &problem.batch}) {
        text << (loops == &problem.axes ? "; axes" : "; batch");
        for (const detail::Loop& loop : *loops) {
            text << " {" << loop.length << ", " << loop.input_stride << ", " << loop.output_stride << "}";
        }
    }
    return text.str();
}

}  // namespace lamina::test::cpu
