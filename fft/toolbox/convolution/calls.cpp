// The entry points of convolution and correlation.
#include <algorithm>

#include <lamina/detail/out_of_memory.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "fft/plan/operands.hpp"
#include "fft/toolbox/convolution/state.hpp"

namespace lamina::detail::toolbox {
namespace {

bool is_shorter_and_commutes(std::string_view operation, const Shape& signal, const Shape& filter,
                             const fft::ConvolutionOptions& options) {
    if (options.mode != fft::ConvolutionMode::full && options.mode != fft::ConvolutionMode::valid) return false;
    const ConvolutionGeometry geometry = convolution_geometry(operation, signal, filter, options);
    return std::ranges::all_of(geometry.tiled,
                               [&](const TiledAxis& tiled) { return geometry.signal[tiled.axis] < tiled.filter; });
}

}  // namespace

std::shared_ptr<const ConvolutionState> make_convolution(const Queue& queue, SignalType type, const Shape& signal_shape,
                                                         const View& filter,
                                                         const fft::ConvolutionOptions& options) try {
    return std::make_shared<const ConvolutionState>("fft::ConvolutionPlan", queue, type, signal_shape, filter, options);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::ConvolutionPlan");
}

Device convolution_device(const ConvolutionState* plan) {
    return checked_plan(plan, "fft::ConvolutionPlan::device").device().handle();
}

Shape convolution_signal_shape(const ConvolutionState* plan) {
    return checked_plan(plan, "fft::ConvolutionPlan::signal_shape").signal_shape();
}

Shape convolution_output_shape(const ConvolutionState* plan) {
    return checked_plan(plan, "fft::ConvolutionPlan::output_shape").output_shape();
}

void run_convolution(const ConvolutionState* plan, Filtering filtering, const Queue& queue, const View& signal,
                     const View& output) try {
    const std::string_view operation =
        filtering == Filtering::convolution ? "fft::ConvolutionPlan::convolve" : "fft::ConvolutionPlan::correlate";
    checked_plan(plan, operation).run(operation, filtering, queue, signal, output);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::ConvolutionPlan");
}

View filter_once(Filtering filtering, SignalType type, const Queue& queue, const View& signal, const View& filter,
                 const std::optional<View>& output, const fft::ConvolutionOptions& options) try {
    const std::string_view operation = filtering == Filtering::convolution ? "fft::convolve" : "fft::correlate";
    if (!queue) refuse_empty_handle(operation, "Queue");
    require_on_device(operation, "the signal", signal, queue.device());
    require_on_device(operation, "the filter", filter, queue.device());
    // Only the signal is cut into tiles, so it is the longer input where the order makes no difference.
    const bool swaps = filtering == Filtering::convolution &&
                       is_shorter_and_commutes(operation, signal.layout.shape, filter.layout.shape, options);
    const View& tiled = swaps ? filter : signal;
    fft::ConvolutionOptions settled = options;
    if (swaps) settled.pool = scratch_pool(signal, options.pool);
    const ConvolutionState plan(operation, queue, type, tiled.layout.shape, swaps ? signal : filter, settled);
    View result = output ? *output
                         : allocate_view(options.pool ? *options.pool : signal.buffer.pool(), plan.output_shape(),
                                         element_of(type));
    plan.run(operation, filtering, queue, tiled, result);
    return result;
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(filtering == Filtering::convolution ? "fft::convolve" : "fft::correlate");
}

}  // namespace lamina::detail::toolbox
