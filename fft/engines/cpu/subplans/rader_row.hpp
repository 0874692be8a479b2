// One contiguous row of prime length, as a convolution of one point fewer.
#pragma once

#include "fft/engines/cpu/chirp.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"

namespace lamina::detail::cpu {

// `forward` is the convolution's first transform, and `back` its product and its inverse. Both are out of place, and
// `back` may destroy its input.
template <class Real>
SubplanPointer rader_row(const RaderOrder& order, double scale, SubplanPointer forward, SubplanPointer back);

}  // namespace lamina::detail::cpu
