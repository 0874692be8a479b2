// What follows from a length alone: the frequencies of its bins, its windows, and the next one that is fast.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include <lamina/fft/helpers.hpp>
#include <lamina/fft/stft.hpp>

#include "core/support/arithmetic.hpp"
#include "core/support/host_vector.hpp"
#include "core/support/message.hpp"
#include "fft/plan/plan.hpp"

namespace lamina::detail::toolbox {
namespace {

void require_positive_length(std::string_view operation, Index length) {
    if (length < 1) fail<InvalidArgument>(operation, "the length is ", length, ", and must be at least 1");
}

// Bins 0, 1, ... of which there are `count`.
std::vector<double> rising_frequencies(std::string_view operation, Index length, double spacing, Index count) {
    require_positive_length(operation, length);
    if (spacing == 0 || !std::isfinite(spacing)) {
        fail<InvalidArgument>(operation, "the spacing is ", spacing, ", and must be finite and not zero");
    }
    std::vector<double> values = host_vector<double>(operation, count);
    for (Index bin = 0; bin < count; ++bin) {
        values[bin] = static_cast<double>(bin) / (static_cast<double>(length) * spacing);
    }
    return values;
}

// The least of `best` and the numbers from `target` up that are `product` times powers of 2 and of `primes`.
Index least_smooth(Index target, Index product, std::span<const Index> primes, Index best) {
    if (primes.empty()) {
        const auto doubling = std::bit_ceil(static_cast<std::uint64_t>(divide_up(target, product)));
        return std::min(best, product * static_cast<Index>(doubling));
    }
    for (; product < best; product *= primes.front()) best = least_smooth(target, product, primes.subspan(1), best);
    return best;
}

// The weights of cos 0, cos x and cos 2x.
std::array<double, 3> cosine_terms(fft::Window window) {
    switch (window) {
        case fft::Window::boxcar:
            return {1, 0, 0};
        case fft::Window::hann:
            return {0.5, -0.5, 0};
        case fft::Window::hamming:
            return {0.54, -0.46, 0};
        case fft::Window::blackman:
            return {0.42, -0.5, 0.08};
    }
    fail<InvalidArgument>("fft::get_window", "window ", static_cast<int>(window), " is not a value of fft::Window");
}

}  // namespace

std::vector<double> frequencies(Index length, double spacing) {
    std::vector<double> values = rising_frequencies("fft::fftfreq", length, spacing, length);
    for (Index bin = 1; bin <= length / 2; ++bin) values[length - bin] = -values[bin];
    return values;
}

std::vector<double> real_frequencies(Index length, double spacing) {
    return rising_frequencies("fft::rfftfreq", length, spacing, halved_length(length));
}

}  // namespace lamina::detail::toolbox

namespace lamina::fft {

Index next_fast_len(Index target, bool real) {
    // The search multiplies a candidate by up to 11.
    constexpr Index longest = Index{1} << 59;
    if (target < 0 || target > longest) {
        detail::fail<InvalidArgument>("fft::next_fast_len", "the target is ", target, ", expected 0 to ", longest);
    }
    if (target == 0) return 0;
    constexpr std::array<Index, 4> odd_primes{11, 7, 5, 3};
    const auto power_of_two = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(target)));
    return detail::toolbox::least_smooth(target, 1, std::span(odd_primes).last(real ? 2 : 4), power_of_two);
}

std::vector<double> get_window(Window window, Index length) {
    const std::array<double, 3> terms = detail::toolbox::cosine_terms(window);
    detail::toolbox::require_positive_length("fft::get_window", length);
    if (length == 1) return {1};
    std::vector<double> values = detail::host_vector<double>("fft::get_window", length);
    for (Index at = 0; at < length; ++at) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(at) / static_cast<double>(length);
        values[at] = terms[0] + terms[1] * std::cos(angle) + terms[2] * std::cos(2 * angle);
    }
    return values;
}

}  // namespace lamina::fft
