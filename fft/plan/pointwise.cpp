// Gives the kernels of pointwise.cl their operands and constants.
#include "fft/plan/pointwise.hpp"

#include <algorithm>

#include <lamina/errors.hpp>

#include "fft/plan/pointwise.cl.hpp"

namespace lamina::detail {
namespace {

// As in pointwise.cl.
template <class Real>
struct PointwiseConstants {
    Real factor;
    Real sign;
    Index signal_length;
};

template <class Real>
TiledKernel typed_pointwise_kernel(DeviceState& device, const planner::Step& step, const planner::Pointwise& action) {
    const Index size = action.element_size;
    const auto form = [&](planner::Place place, Index Loop::*stride) {
        const bool is_whole = place.is_complex_aligned && std::ranges::all_of(action.loops, [&](const Loop& loop) {
                                  return loop.*stride % size == 0;
                              });
        return ElementForm{sizeof(Real) == sizeof(float) ? "float" : "double", sizeof(Real), size / Index{sizeof(Real)},
                           place.is_complex_aligned ? 0 : Index{sizeof(Real)}, is_whole};
    };
    const std::array forms{form(step.to, &Loop::output_stride), form(step.from, &Loop::input_stride)};
    const PointwiseConstants<Real> constants{static_cast<Real>(action.scale),
                                             action.direction == fft::Direction::forward ? Real{-1} : Real{1},
                                             action.signal_length};

    constexpr std::array names{"scale", "symmetrise", "mirror", "chirp", "chirp_filter", "multiply"};
    const std::string_view name = names[static_cast<std::size_t>(action.kernel)];
    const Index group = action.kernel == planner::Pointwise::Kernel::scale ? widest_access_bytes / size : 1;
    const std::string definitions = define(message("WANT_", name)) +
                                    define("PI", "3.14159265358979323846", sizeof(Real) == sizeof(float) ? "f" : "");
    return {device,
            {name, embedded::fft_pointwise, definitions, group},
            tiling_along(nest_of(action.loops), processor_of(device)),
            forms,
            std::as_bytes(std::span(&constants, 1))};
}

}  // namespace

TiledKernel pointwise_kernel(DeviceState& device, const planner::Step& step) {
    if (device.abilities().compiler == nullptr) {
        fail<Unsupported>("fft::Plan", "composing this transform needs kernels, which ", device.info().id, " lacks");
    }
    const auto& action = std::get<planner::Pointwise>(step.action);
    if (action.precision == Precision::f32) return typed_pointwise_kernel<float>(device, step, action);
    return typed_pointwise_kernel<double>(device, step, action);
}

}  // namespace lamina::detail
