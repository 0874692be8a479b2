// Frequencies, windows and fast lengths.
#include <algorithm>
#include <cmath>

#include <lamina/fft/helpers.hpp>
#include <lamina/fft/stft.hpp>

#include "tests/support/catch.hpp"

namespace lamina::test {
namespace {

bool has_no_factor_over(Index length, Index largest_prime) {
    for (Index factor = 2; factor <= largest_prime; ++factor) {
        while (length % factor == 0) length /= factor;
    }
    return length == 1;
}

TEST_CASE("frequencies are NumPy's") {
    CHECK(fft::fftfreq(1) == std::vector<double>{0});
    CHECK(fft::fftfreq(4) == std::vector{0.0, 0.25, -0.5, -0.25});
    CHECK(fft::fftfreq<float>(5, 0.1) == std::vector<float>{0, 2, 4, -4, -2});
    CHECK(fft::rfftfreq(4, 0.5) == std::vector{0.0, 0.5, 1.0});
    CHECK(fft::rfftfreq(5, 0.1) == std::vector{0.0, 2.0, 4.0});
    CHECK_REFUSES(fft::fftfreq(Index{1} << 61), OutOfMemory, "fft::fftfreq", "no room");
    CHECK_REFUSES(fft::fftfreq(0), InvalidArgument, "fft::fftfreq", "length is 0");
    CHECK_REFUSES(fft::rfftfreq(-3), InvalidArgument, "fft::rfftfreq", "length is -3");
    CHECK_REFUSES(fft::fftfreq(4, 0), InvalidArgument, "spacing is 0");
}

TEST_CASE("the next fast length is the least with only small factors") {
    for (const bool real : {false, true}) {
        Index want = 1;
        for (Index target = 1; target <= 3000; ++target) {
            while (want < target || !has_no_factor_over(want, real ? 5 : 11)) ++want;
            REQUIRE(fft::next_fast_len(target, real) == want);
        }
    }
    CHECK(fft::next_fast_len(0) == 0);
    CHECK(fft::next_fast_len(93059, true) == 93312);
    const Index largest = Index{1} << 59;
    CHECK(fft::next_fast_len(largest - 1) == largest);
    CHECK_REFUSES(fft::next_fast_len(-1), InvalidArgument, "fft::next_fast_len", "-1");
    CHECK_REFUSES(fft::next_fast_len(largest + 1), InvalidArgument, "target");
}

TEST_CASE("windows are SciPy's periodic ones") {
    const auto matches = [](fft::Window window, const std::vector<double>& want) {
        return std::ranges::equal(fft::get_window(window, std::ssize(want)), want,
                                  [](double left, double right) { return std::abs(left - right) < 1e-15; });
    };
    CHECK(matches(fft::Window::boxcar, {1, 1, 1}));
    CHECK(matches(fft::Window::hann, {0, 0.5, 1, 0.5}));
    CHECK(matches(fft::Window::hann, {1}));
    CHECK(matches(fft::Window::hamming, {0.08, 0.77, 0.77}));
    CHECK(matches(fft::Window::blackman, {0, 0.34, 1, 0.34}));
    CHECK_REFUSES(fft::get_window(fft::Window::hann, 0), InvalidArgument, "fft::get_window", "length is 0");
}

}  // namespace
}  // namespace lamina::test
