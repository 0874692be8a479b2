// The entry points of the short-time transform.
#include <lamina/detail/out_of_memory.hpp>

#include "core/device/device_state.hpp"
#include "fft/toolbox/stft/state.hpp"

namespace lamina::detail::toolbox {

std::shared_ptr<const StftState> make_stft(const Device& device, SignalType type, const Shape& signal_shape,
                                           std::span<const double> window, Index hop,
                                           const fft::StftOptions& options) try {
    constexpr std::string_view operation = "fft::StftPlan";
    return std::make_shared<const StftState>(operation, state_of(device, operation), type, signal_shape, window, hop,
                                             options);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::StftPlan");
}

Device stft_device(const StftState* plan) { return checked_plan(plan, "fft::StftPlan::device").device().handle(); }

Shape stft_signal_shape(const StftState* plan) {
    return checked_plan(plan, "fft::StftPlan::signal_shape").signal_shape();
}

Shape stft_spectrum_shape(const StftState* plan) {
    return checked_plan(plan, "fft::StftPlan::spectrum_shape").spectrum_shape();
}

bool stft_is_invertible(const StftState* plan) {
    return checked_plan(plan, "fft::StftPlan::is_invertible").is_invertible();
}

void run_stft(const StftState* plan, fft::Direction direction, const Queue& queue, const View& input,
              const View& output) try {
    if (direction == fft::Direction::forward) {
        checked_plan(plan, "fft::StftPlan::forward").forward(queue, input, output);
    } else {
        checked_plan(plan, "fft::StftPlan::inverse").inverse(queue, input, output);
    }
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::StftPlan");
}

}  // namespace lamina::detail::toolbox
