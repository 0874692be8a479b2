// Builds and launches the kernel of mix.cl.
#include <algorithm>
#include <numbers>

#include "core/device/device_state.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"
#include "fft/toolbox/trigonometric/mix.cl.hpp"
#include "fft/toolbox/trigonometric/mixer.hpp"

namespace lamina::detail::toolbox {
namespace {

template <class Real>
class KernelMixer final : public Mixer {
public:
    KernelMixer(DeviceState& device, Precision precision, Index right_angle)
        : Mixer(precision),
          kernel_(
              device.programs.kernel(message("#define LAMINA_REAL ", precision == Precision::f32 ? "float" : "double",
                                             "\n#define LAMINA_MAX_LOOPS ", Dims::capacity,
                                             "\n#define LAMINA_MAX_RUNS ", most_runs, "\n", embedded::fft_mix),
                                     "fft_mix")),
          threads_(std::min<Index>(256, kernel_.attributes().max_threads_per_block)),
          radians_(static_cast<Real>(std::numbers::pi / 2 / static_cast<double>(right_angle))) {}

private:
    // These are as in mix.cl.
    struct Grid {
        Index input_origin;
        Index output_origin;
        Index points;
        Index group;
        Index items;
    };
    struct Factors {
        Weights<Real> weights;
        Real radians;
    };

    void launch(Submission& submission, const Mixing& mixing, const Weights<double>& weights, const Operand& input,
                const Operand& output) const override {
        // Where lines lie side by side, a warp takes a few points of a few lines, so that both sides are coalesced.
        Grid grid{input.offset_in_allocation(), output.offset_in_allocation(), 0,
                  mixing.goes_across ? least_lines_across : 1, 0};
        Factors factors{{}, radians_};
        for (std::size_t at = 0; at < most_runs; ++at) {
            grid.points = std::max(grid.points, mixing.runs[at].count);
            factors.weights[at] = {static_cast<Real>(weights[at][0]), static_cast<Real>(weights[at][1])};
        }
        grid.items = round_up(mixing.line_count, grid.group) * grid.points;

        // Enough to fill any device. Each thread strides on from there.
        constexpr Index most_blocks = 65535;
        const Launch size{{std::min(divide_up(grid.items, threads_), most_blocks)}, {threads_}};
        const std::array<backend::Argument, 5> arguments{input.allocation(), output.allocation(), by_value(mixing),
                                                         by_value(grid), by_value(factors)};
        kernel_.launch(submission.queue(), size, arguments);
    }

    backend::Kernel& kernel_;
    Index threads_;
    Real radians_;
};

}  // namespace

std::unique_ptr<const Mixer> make_kernel_mixer(DeviceState& device, Precision precision, Index right_angle) {
    if (precision == Precision::f32) return std::make_unique<KernelMixer<float>>(device, precision, right_angle);
    return std::make_unique<KernelMixer<double>>(device, precision, right_angle);
}

}  // namespace lamina::detail::toolbox
