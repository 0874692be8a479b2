// The untyped core of cosine and sine transforms. Each function checks its arguments.
#pragma once

#include <memory>
#include <string_view>
#include <type_traits>

#include <lamina/detail/fft.hpp>

namespace lamina::detail::toolbox {

using fft::Wave;

struct TrigonometricKind {
    SignalType signal;
    Wave wave;
    int type;
};

template <class Real>
constexpr TrigonometricKind trigonometric_kind(Wave wave, int type) {
    static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                  "a cosine or sine transform writes an Array of float or double");
    return {signal_type_of<Real>(), wave, type};
}

template <class Source>
void refuse_unlike_arrays() {
    static_assert(sizeof(Source) == 0,
                  "a cosine or sine transform takes Arrays of one type: assign() the input to the output first, "
                  "and transform that in place");
}

class TrigonometricState;

std::shared_ptr<const TrigonometricState> make_trigonometric(const Device& device, TrigonometricKind kind,
                                                             const Shape& shape, const fft::Options& options);

// A null plan is an empty handle, which `wave` names.
Device trigonometric_device(const TrigonometricState* plan, Wave wave);
Shape trigonometric_shape(const TrigonometricState* plan, Wave wave);
void run_trigonometric(const TrigonometricState* plan, Wave wave, fft::Direction direction, const Queue& queue,
                       const View& input, const View& output);

void trigonometric_into(std::string_view operation, TrigonometricKind kind, fft::Direction direction,
                        const Queue& queue, const View& input, const View& output, const fft::Options& options);

}  // namespace lamina::detail::toolbox
