// Launches symmetrise.cu.
#include "fft/engines/cufft/symmetriser.hpp"

#include <algorithm>

#include "core/support/arithmetic.hpp"
#include "fft/engines/cufft/symmetrise.cu.hpp"

namespace lamina::detail::cufft {

Symmetriser::Symmetriser(DeviceState& device, const Problem& problem)
    : kernel_(device.programs.kernel(embedded::cufft_symmetrise,
                                     problem.precision == Precision::f32 ? "symmetrise_f32" : "symmetrise_f64")) {
    const Loop& halved = problem.axes.back();
    std::array<Loop, 4> loops;
    if (!problem.batch.empty()) loops[0] = problem.batch.front();
    if (halved.length % 2 == 0) loops[1] = {2, halved.length / 2 * halved.input_stride};
    std::copy_backward(problem.axes.begin(), problem.axes.end() - 1, loops.end());

    Index count = 1;
    for (std::size_t i = 0; i < loops.size(); ++i) {
        planes_[2 * i] = loops[i].length;
        planes_[2 * i + 1] = loops[i].input_stride;
        count *= loops[i].length;
    }
    constexpr Index threads = 128;
    constexpr Index most_blocks = 4096;
    launch_ = {{std::min(divide_up(count, threads), most_blocks)}, {threads}};
}

void Symmetriser::run(backend::Queue& queue, backend::Region spectrum) const {
    const std::array arguments{backend::Argument(spectrum), by_value(planes_)};
    kernel_.launch(queue, launch_, arguments);
}

}  // namespace lamina::detail::cufft
