// Shapes and axes, checked with no device.
#include "fft/planner/check.hpp"

#include <lamina/errors.hpp>

#include "tests/support/catch.hpp"

namespace lamina::detail::planner {

TEST_CASE("axes are counted from the start, keep their order, and default to all") {
    CHECK(specify("test", SignalType::c64, {4, 5, 6}, {}).axes == Axes{0, 1, 2});
    CHECK(specify("test", SignalType::c64, {4, 5, 6}, {.axes = {-1, 0}}).axes == Axes{2, 0});
}

TEST_CASE("only a real signal's last listed axis is halved") {
    CHECK(specify("test", SignalType::c128, {4, 5, 6}, {}).spectrum_shape == Shape{4, 5, 6});
    CHECK(specify("test", SignalType::f64, {4, 5, 6}, {}).spectrum_shape == Shape{4, 5, 4});
    CHECK(specify("test", SignalType::f32, {4, 5, 6}, {.axes = {2, 1}}).spectrum_shape == Shape{4, 3, 6});
    CHECK(specify("test", SignalType::f32, {0, 1}, {.axes = {1}}).spectrum_shape == Shape{0, 1});
}

TEST_CASE("a spectrum has exactly two real signals' shapes") {
    CHECK(real_signal_shape("test", {5, 3}, {0}, 8) == Shape{8, 3});
    CHECK(real_signal_shape("test", {5, 3}, {0}, 9) == Shape{9, 3});
    CHECK_REFUSES(real_signal_shape("test", {5, 3}, {0}, 7), InvalidArgument, "7", "axis 0", "(5, 3)");
    CHECK_REFUSES(real_signal_shape("test", {5, 3}, {0}, 10), InvalidArgument, "10", "axis 0", "(5, 3)");
}

TEST_CASE("the direction says which shape is the input's") {
    const Specification real = specify("test", SignalType::f32, {8}, {});
    CHECK_NOTHROW(check_shapes("test", real, fft::Direction::forward, {8}, {5}));
    CHECK_NOTHROW(check_shapes("test", real, fft::Direction::inverse, {5}, {8}));
    CHECK_REFUSES(check_shapes("test", real, fft::Direction::inverse, {8}, {5}), InvalidArgument, "test: input");
    CHECK_REFUSES(check_shapes("test", real, fft::Direction::forward, {8}, {8}), InvalidArgument, "test: output");
}

}  // namespace lamina::detail::planner
