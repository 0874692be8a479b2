// Calls described by their layouts alone.
#pragma once

#include "fft/planner/reduce.hpp"

namespace lamina::test {

struct Call {
    detail::SignalType type = detail::SignalType::c64;
    Shape shape;
    fft::Options options = {};
    fft::Direction direction = fft::Direction::forward;
    // No strides means C order.
    detail::planner::OperandLayout input = {};
    detail::planner::OperandLayout output = {};
    detail::planner::Aliasing aliasing = detail::planner::Aliasing::none;
};

// For single precision.
inline detail::planner::ReducedCall reduced(Call call) {
    const auto specification = detail::planner::specify("test", call.type, call.shape, call.options);
    const bool is_forward = call.direction == fft::Direction::forward;
    Strides& signal = (is_forward ? call.input : call.output).strides;
    Strides& spectrum = (is_forward ? call.output : call.input).strides;
    if (signal.empty()) signal = detail::packed_layout(call.shape, specification.is_real ? 4 : 8).strides;
    if (spectrum.empty()) spectrum = detail::packed_layout(specification.spectrum_shape, 8).strides;
    return detail::planner::reduce(specification, {call.direction, call.aliasing, call.input, call.output});
}

}  // namespace lamina::test
