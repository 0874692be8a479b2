// The list of layouts.
#include "tests/support/fft/route_cases.hpp"

namespace lamina::test {
namespace {

template <class Signal>
void add_both_ways(std::vector<RouteCase>& cases, const Queue& queue, const std::string& name,
                   std::size_t most_launches, const Array<Signal>& signal, const Axes& axes) {
    const auto spectrum = zeros<fft::Spectrum<Signal>>(
        queue, fft::Plan<Signal>(queue.device(), signal.shape(), {.axes = axes}).spectrum_shape());
    for (const bool is_forward : {true, false}) {
        const auto prepare = [=](fft::Engine engine) {
            const fft::Plan<Signal> plan(queue.device(), signal.shape(), {.axes = axes, .engine = engine});
            const std::function<void()> call = [=] {
                is_forward ? plan.forward(queue, signal, spectrum) : plan.inverse(queue, spectrum, signal);
            };
            return std::pair(
                plan.explain(is_forward ? fft::Direction::forward : fft::Direction::inverse, signal, spectrum), call);
        };
        const std::size_t bytes =
            is_forward ? spectrum.size() * sizeof(fft::Spectrum<Signal>) : signal.size() * sizeof(Signal);
        cases.push_back({name + (is_forward ? ", forward" : ", inverse"), most_launches, bytes, prepare});
    }
}

}  // namespace

std::vector<RouteCase> route_cases(const Queue& queue) {
    const auto complex = [&](const Shape& shape) { return zeros<std::complex<float>>(queue, shape); };
    std::vector<RouteCase> cases;
    add_both_ways(cases, queue, "rows that do not fill their last tile", 1, complex({523, 16}), {1});
    add_both_ways(cases, queue, "more rows than a grid's y or z can count", 1,
                  complex({66000, 2, 3})(all, 0, Range{0, 2}), {1});
    add_both_ways(cases, queue, "the first axis, across more columns than a tile holds", 1, complex({2, 69633}), {0});
    add_both_ways(cases, queue, "a middle axis", 1, complex({12, 16, 8}), {1});
    add_both_ways(cases, queue, "two middle axes", 2, complex({5, 16, 16, 8}), {1, 2});
    add_both_ways(cases, queue, "the rows of an interior block", 1,
                  complex({8, 9, 20})(Range{1, 7}, Range{1, 8}, Range{2, 18}), {2});
    add_both_ways(cases, queue, "a real middle axis", 3, zeros<float>(queue, {12, 16, 8}), {1});
    add_both_ways(cases, queue, "a real plane", 2, zeros<float>(queue, {16, 16}), {0, 1});
    return cases;
}

}  // namespace lamina::test
