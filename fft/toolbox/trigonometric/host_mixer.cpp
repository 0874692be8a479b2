// Mixes lines with plain loops, and cosines from a table.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "core/support/threads.hpp"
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
    const Mixing::Stretch& run;
    std::array<Real, 2> weights;
    const Real* cosines;

    Real factor(int term, Index point) const { return weights[term] * cosines[run.terms[term].angle[point]]; }

    void along(const Real* input, Real* output) const {
        const Mixing::Source first = run.terms[0];
        const Mixing::Source second = run.terms[1];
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

template <class Real>
void mix_lines(const Mixing& mixing, const Weights<double>& weights, const Real* cosines, const Real* input,
               Real* output, Index begin, Index end) {
    Loop lines = mixing.loops[mixing.loop_count - 1];
    const Index most_lines = mixing.goes_across ? lines.length : 1;
    for (Index line = begin; line < end; line += lines.length) {
        const Real* from = input;
        Real* to = output;
        for (Index level = mixing.loop_count - 1, rest = line; level >= 0; rest /= mixing.loops[level--].length) {
            from += rest % mixing.loops[level].length * mixing.loops[level].input_stride;
            to += rest % mixing.loops[level].length * mixing.loops[level].output_stride;
        }
        lines.length = std::min(most_lines - line % most_lines, end - line);
        for (std::size_t at = 0; at < most_runs && mixing.runs[at].count > 0; ++at) {
            const HostRun<Real> run{
                mixing.runs[at], {static_cast<Real>(weights[at][0]), static_cast<Real>(weights[at][1])}, cosines};
            mixing.goes_across ? run.across(from, to, lines) : run.along(from, to);
        }
    }
}

template <class Real>
std::vector<Real> quarter_of_a_cosine(Index right_angle) {
    std::vector<Real> cosines(right_angle + 1);
    for (Index angle = 0; angle <= right_angle; ++angle) {
        // As a sine, both ends are exact and the small values keep their precision.
        const double fraction = static_cast<double>(right_angle - angle) / static_cast<double>(right_angle);
        cosines[angle] = static_cast<Real>(std::sin(std::numbers::pi / 2 * fraction));
    }
    return cosines;
}

template <class Real>
class HostMixer final : public Mixer {
public:
    HostMixer(Precision precision, Index right_angle)
        : Mixer(precision),
          cosines_(std::make_shared<const std::vector<Real>>(quarter_of_a_cosine<Real>(right_angle))) {}

private:
    void launch(Submission& submission, const Mixing& mixing, const Weights<double>& weights, const Operand& input,
                const Operand& output) const override {
        Index points = 0;
        for (const Mixing::Stretch& run : mixing.runs) points += run.count;
        constexpr Index points_for_a_thread = 16384;
        const Index grain = std::max<Index>(points_for_a_thread / points, mixing.goes_across ? least_lines_across : 1);

        const std::array regions{input.region, output.region};
        submission.device().abilities().host_execution->run(
            submission.queue(), regions,
            [mixing, weights, grain, cosines = cosines_, input_origin = input.origin,
             output_origin = output.origin](std::span<std::byte* const> addresses) {
                const auto* from = reinterpret_cast<const Real*>(addresses[0] + input_origin);
                auto* to = reinterpret_cast<Real*>(addresses[1] + output_origin);
                parallel_for(mixing.line_count, grain, [&](Index begin, Index end) {
                    mix_lines(mixing, weights, cosines->data(), from, to, begin, end);
                });
            });
    }

    std::shared_ptr<const std::vector<Real>> cosines_;  // shared with work in flight
};

}  // namespace

std::unique_ptr<const Mixer> make_host_mixer(Precision precision, Index right_angle) {
    if (precision == Precision::f32) return std::make_unique<HostMixer<float>>(precision, right_angle);
    return std::make_unique<HostMixer<double>>(precision, right_angle);
}

}  // namespace lamina::detail::toolbox
