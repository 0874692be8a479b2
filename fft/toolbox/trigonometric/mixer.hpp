// Applies the runs of a recipe to many lines at once.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "core/queue/submission.hpp"
#include "fft/planner/problem.hpp"
#include "fft/toolbox/trigonometric/recipe.hpp"

namespace lamina::detail::toolbox {

// Runs on the lines of two views, with every position counted in reals. mix.cl has the same layout.
struct Mixing {
    struct Source {
        Progression position;
        Progression angle;
    };
    struct Stretch {
        Index count = 0;
        Index term_count = 0;
        Progression target;
        std::array<Source, 2> terms;
    };

    Index loop_count = 0;  // at least 1
    Index line_count = 1;
    // Whether the lines of the last loop lie side by side on either side, so that work should go across them.
    Index goes_across = 0;
    std::array<Loop, Dims::capacity> loops;  // over the lines
    std::array<Stretch, most_runs> runs;     // those left over have a count of 0
};

// Of each term of each run.
template <class Real>
using Weights = std::array<std::array<Real, 2>, most_runs>;

// Fewer lines than this are not worth going across.
inline constexpr Index least_lines_across = 8;

class Mixer {
public:
    explicit Mixer(Precision precision) : precision_(precision) {}
    virtual ~Mixer() = default;

    // The points of a line lie along the last axis, and the other axes are the same in both. The views have elements,
    // do not overlap, and are visible to the device.
    void mix(const Queue& queue, std::span<const Run> runs, const View& input, const View& output) const;

private:
    virtual void launch(Submission& submission, const Mixing& mixing, const Weights<double>& weights,
                        const Operand& input, const Operand& output) const = 0;

    Precision precision_;
};

// For a device that runs host code.
std::unique_ptr<const Mixer> make_host_mixer(Precision precision, Index right_angle);
// For one that builds kernels.
std::unique_ptr<const Mixer> make_kernel_mixer(DeviceState& device, Precision precision, Index right_angle);

}  // namespace lamina::detail::toolbox
