// Applies the runs of a recipe to many lines at once.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "core/elementwise/host_walker.hpp"
#include "fft/plan/plan.hpp"
#include "fft/toolbox/trigonometric/recipe.hpp"

namespace lamina::detail::toolbox {

// A Run on the memory of two lines, with every position counted in reals. mix.cl has the same layout.
struct PlacedRun {
    struct Source {
        Progression position;
        Progression angle;
    };

    Index count = 0;
    Index term_count = 0;
    Progression target;
    std::array<Source, 2> terms;
};

// The Constants of mix.cl.
template <class Real>
struct Mixing {
    std::array<PlacedRun, most_runs> runs;  // those left over have a count of 0
    // Whether x counts the lines and y their points, and not the other way, because the lines lie side by side.
    Index goes_across = 0;
    std::array<std::array<Real, 2>, most_runs> weights = {};  // of each term of each run
    std::array<Real, 2> radians = {};                         // in an angle of 1; the second is padding
};

// Fewer lines than this are not worth going across.
inline constexpr Index least_lines_across = 8;

class Mixer {
public:
    virtual ~Mixer() = default;

    // The points of a line lie along the last axis, and the other axes are the same in both. The views have elements,
    // do not overlap, and are visible to the device.
    virtual void mix(const Queue& queue, std::span<const Run> runs, const View& input, const View& output) const = 0;
    virtual std::size_t bytes() const = 0;
};

// With `is_on_cpu` it mixes in host code, and else in a kernel.
std::unique_ptr<const Mixer> make_mixer(Precision precision, Index right_angle, bool is_on_cpu);

// Mixes the whole lines of a tile. `cosines` has one for each angle up to the right angle.
template <class Real>
void mix_tile(const HostTile& tile, const Mixing<Real>& mixing, const Real* cosines);

}  // namespace lamina::detail::toolbox
