// FFTW's answer to a problem, in any precision, on packed arrays.
#pragma once

#include <vector>

#include "fft/planner/problem.hpp"
#include "tests/support/fftw_plan.hpp"

namespace lamina::test::cpu {

// Both arrays are in C order, with the batch axes before the transformed ones. The problem's strides are ignored.
template <class Real>
std::vector<long double> fftw_answer(const detail::Problem& problem, const std::vector<long double>& values) {
    const bool from_real = problem.kind == detail::TransformKind::real_to_complex;
    const bool to_real = problem.kind == detail::TransformKind::complex_to_real;
    std::vector<fftw_iodim64> axes(problem.axes.size());
    fftw_iodim64 batch{1, 1, 1};
    for (std::size_t axis = axes.size(); axis-- > 0;) {
        const Index length = problem.axes[axis].length;
        const bool is_last = axis + 1 == axes.size();
        axes[axis] = {length, batch.is, batch.os};
        batch.is *= is_last && to_real ? length / 2 + 1 : length;
        batch.os *= is_last && from_real ? length / 2 + 1 : length;
    }
    for (const detail::Loop& loop : problem.batch) batch.n *= loop.length;

    std::vector<Real> input(values.begin(), values.end());
    std::vector<Real> output(batch.n * batch.os * (to_real ? 1 : 2));
    FftwKind kind = problem.direction == fft::Direction::forward ? FftwKind::forward : FftwKind::inverse;
    if (from_real || to_real) kind = from_real ? FftwKind::from_real : FftwKind::to_real;
    FftwPlan<Real>(kind, axes, {&batch, 1}, input.data(), output.data(), FFTW_ESTIMATE).run();
    for (Real& value : output) value *= static_cast<Real>(problem.scale);
    return {output.begin(), output.end()};
}

}  // namespace lamina::test::cpu
