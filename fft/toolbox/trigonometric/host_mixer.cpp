// Mixes lines with plain loops, and cosines from a table.
#include "fft/toolbox/trigonometric/mixer.hpp"

namespace lamina::detail::toolbox {
namespace {

// Calls `work` with a constant in place of a step that is common, so that the compiler can vectorise its loop.
template <Index... common, class Work>
void with_step(Index step, const Work& work) {
    if (!((step == common && (work(std::integral_constant<Index, common>{}), true)) || ...)) work(step);
}

// One run, on some lines of the last loop.
template <class Real>
struct HostRun {
    const PlacedRun& run;
    std::array<Real, 2> weights;
    const Real* cosines;

    Real factor(int term, Index point) const { return weights[term] * cosines[run.terms[term].angle[point]]; }

    void along(const Real* input, Real* output) const {
        const PlacedRun::Source first = run.terms[0];
        const PlacedRun::Source second = run.terms[1];
        const Progression target = run.target;
        const std::array<Real, 2> weight = weights;
        const Index count = run.count;
        if (run.term_count == 2) {
            for (Index k = 0; k < count; ++k) {
                output[target[k]] = weight[0] * cosines[first.angle[k]] * input[first.position[k]] +
                                    weight[1] * cosines[second.angle[k]] * input[second.position[k]];
            }
        } else if (first.angle.step != 0) {
            for (Index k = 0; k < count; ++k) {
                output[target[k]] = weight[0] * cosines[first.angle[k]] * input[first.position[k]];
            }
        } else {
            scale(input + first.position.first, factor(0, 0), output + target.first,
                  {count, first.position.step, target.step});
        }
    }

    void across(const Real* input, Real* output, const Loop& lines) const {
        for (Index k = 0; k < run.count; ++k) {
            const Real* first = input + run.terms[0].position[k];
            if (run.term_count == 2) {
                add(first, factor(0, k), input + run.terms[1].position[k], factor(1, k), output + run.target[k], lines);
            } else {
                scale(first, factor(0, k), output + run.target[k], lines);
            }
        }
    }

    static void scale(const Real* source, Real factor, Real* __restrict target, Loop loop) {
        with_step<1, 2, -1>(loop.input_stride, [&](auto from) {
            with_step<1, 2, -1>(loop.output_stride, [&](auto to) {
                for (Index at = 0; at < loop.length; ++at) target[at * to] = factor * source[at * from];
            });
        });
    }

    static void add(const Real* first, Real first_factor, const Real* second, Real second_factor,
                    Real* __restrict target, Loop loop) {
        with_step<1, 2>(loop.input_stride, [&](auto from) {
            with_step<1>(loop.output_stride, [&](auto to) {
                for (Index at = 0; at < loop.length; ++at) {
                    target[at * to] = first_factor * first[at * from] + second_factor * second[at * from];
                }
            });
        });
    }
};

}  // namespace

template <class Real>
void mix_tile(const HostTile& tile, const Mixing<Real>& mixing, const Real* cosines) {
    const std::vector<Index>& steps = tile.tiling.x.strides;
    const Loop lines{tile.columns, steps[1] / Index{sizeof(Real)}, steps[0] / Index{sizeof(Real)}};
    for (Index y = 0; y < (mixing.goes_across ? 1 : tile.rows); ++y) {
        const auto* from = reinterpret_cast<const Real*>(tile.row(1, y));
        auto* to = reinterpret_cast<Real*>(tile.row(0, y));
        for (std::size_t at = 0; at < most_runs && mixing.runs[at].count > 0; ++at) {
            const HostRun<Real> run{mixing.runs[at], mixing.weights[at], cosines};
            mixing.goes_across ? run.across(from, to, lines) : run.along(from, to);
        }
    }
}

template void mix_tile(const HostTile&, const Mixing<float>&, const float*);
template void mix_tile(const HostTile&, const Mixing<double>&, const double*);

}  // namespace lamina::detail::toolbox
