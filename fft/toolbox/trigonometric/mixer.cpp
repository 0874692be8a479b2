// Turns runs on points into a pass over the lines of two views.
#include "fft/toolbox/trigonometric/mixer.hpp"

#include <cmath>
#include <numbers>

#include "core/elementwise/kernel_builder.hpp"
#include "core/layout/extent.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/host_vector.hpp"
#include "fft/toolbox/trigonometric/mix.cl.hpp"

namespace lamina::detail::toolbox {
namespace {

template <class Real>
class TypedMixer final : public Mixer {
public:
    TypedMixer(Index right_angle, bool is_on_cpu) : right_angle_(right_angle) {
        if (!is_on_cpu) return;
        std::vector<Real> cosines = host_vector<Real>("fft::DctPlan", right_angle + 1);
        for (Index angle = 0; angle <= right_angle; ++angle) {
            // As a sine, both ends are exact and the small values keep their precision.
            const double fraction = static_cast<double>(right_angle - angle) / static_cast<double>(right_angle);
            cosines[angle] = static_cast<Real>(std::sin(std::numbers::pi / 2 * fraction));
        }
        cosines_ = std::make_shared<const std::vector<Real>>(std::move(cosines));
    }

    std::size_t bytes() const override { return cosines_ ? cosines_->size() * sizeof(Real) : 0; }

    void mix(const Queue& queue, std::span<const Run> runs, const View& input, const View& output) const override {
        Mixing<Real> mixing = placed(runs, input, output);
        AxisNest nest{{}, {0, 0}};
        for (Index axis = rank_of(input.layout) - 2; axis >= 0; --axis) {
            nest.axes.push_back(
                {input.layout.shape[axis], {step_along(output.layout, axis), step_along(input.layout, axis)}});
        }
        const auto is_denser = [&](const View& view) {
            return std::abs(step_along(view.layout, -2)) < std::abs(step_along(view.layout, -1));
        };
        mixing.goes_across =
            !nest.axes.empty() && nest.axes[0].length >= least_lines_across && (is_denser(input) || is_denser(output));
        // The runs find their own points, so the walk stays at the start of each line.
        const Index points = std::ranges::max(mixing.runs, {}, &PlacedRun::count).count;
        nest.axes.insert(nest.axes.begin() + mixing.goes_across, {points, {0, 0}});

        const std::array operands{output, input};
        if (cosines_) return mix_on_host(queue, mixing, tiling_along(std::move(nest), Processor::cpu), operands);
        DeviceState& device = state_of(queue, "fft::DctPlan").device();
        const ElementForm real{sizeof(Real) == sizeof(float) ? "float" : "double", sizeof(Real)};
        // Across the lines, a block takes a few points of a few lines, so that both sides are coalesced.
        const TileShape shape = mixing.goes_across ? TileShape::square : TileShape::rows;
        TiledKernel(device, {"mix", embedded::fft_mix, define("RUNS", most_runs)},
                    tiling_along(std::move(nest), processor_of(device), shape), std::array{real, real},
                    std::as_bytes(std::span(&mixing, 1)))
            .launch(queue, operands);
    }

private:
    Mixing<Real> placed(std::span<const Run> runs, const View& input, const View& output) const {
        const auto position = [](const View& view, const Points& points) -> Progression {
            const Index step = step_along(view.layout, -1) / Index{sizeof(Real)};
            return {points.index.first * step + (points.part == Part::imaginary ? 1 : 0), points.index.step * step};
        };
        Mixing<Real> mixing;
        mixing.radians[0] = static_cast<Real>(std::numbers::pi / 2 / static_cast<double>(right_angle_));
        for (std::size_t at = 0; at < runs.size(); ++at) {
            const Run& run = runs[at];
            const Term& second = run.second ? *run.second : run.first;
            mixing.runs[at] = {run.count,
                               run.second ? 2 : 1,
                               position(output, run.target),
                               {{{position(input, run.first.points), run.first.angle},
                                 {position(input, second.points), second.angle}}}};
            mixing.weights[at] = {static_cast<Real>(run.first.weight), static_cast<Real>(second.weight)};
        }
        return mixing;
    }

    // A tile holds whole lines, and each thread has an equal share of them.
    void mix_on_host(const Queue& queue, const Mixing<Real>& mixing, Tiling tiling,
                     std::span<const View> operands) const {
        constexpr Index points_for_a_thread = 8192;
        (mixing.goes_across ? tiling.y_span : tiling.x_span) = (mixing.goes_across ? tiling.y : tiling.x).length;
        Index& lines = mixing.goes_across ? tiling.x_span : tiling.y_span;
        lines = mixing.goes_across ? least_lines_across : 1;
        const int workers = workers_for(tiling, points_for_a_thread);
        lines = divide_up((mixing.goes_across ? tiling.x : tiling.y).length, workers);
        walk_on_host(queue, std::move(tiling), operands, workers,
                     [mixing, cosines = cosines_](const HostTile& tile) { mix_tile(tile, mixing, cosines->data()); });
    }

    Index right_angle_;
    std::shared_ptr<const std::vector<Real>> cosines_;  // null unless it mixes on the host; shared with work in flight
};

}  // namespace

std::unique_ptr<const Mixer> make_mixer(Precision precision, Index right_angle, bool is_on_cpu) {
    if (precision == Precision::f32) return std::make_unique<TypedMixer<float>>(right_angle, is_on_cpu);
    return std::make_unique<TypedMixer<double>>(right_angle, is_on_cpu);
}

}  // namespace lamina::detail::toolbox
