// Fused transforms, beside a raw engine with kernels of their own for the formulas, and half precision beside single.
#include <sstream>

#include "bench/gpu/sizes.hpp"
#include "bench/raw/engines.hpp"
#include "bench/support/device_comparison.hpp"

namespace lamina::bench {
namespace {

using Complex64 = std::complex<float>;

// Between -1 and 1, with no pattern that a transform would cancel. It is made on the device.
Expression<NumberKind::real> noise_of(const Shape& shape, const Queue& queue, double phase) {
    const auto ramp = [&](const Shape& along) {
        std::vector<float> values(along[0] * along[1] * along[2]);
        for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<float>(at * at % 1009);
        return to_device(queue, values, along);
    };
    return sin(ramp({shape[0], 1, 1}) + (ramp({1, shape[1], 1}) + phase) * (ramp({1, 1, shape[2]}) / 1009));
}

// Runs both once. `tolerance` is a part of the largest number.
template <class Ours, class Theirs>
DeviceContestants checked(DeviceContestants contestants, const Array<Ours>& ours, const Array<Theirs>& theirs,
                          float tolerance) {
    contestants.ours.enqueue();
    contestants.peers.front().enqueue();
    const Array<float> largest(contestants.queue.device(), {2, 1, 1, 1});
    max(contestants.queue, largest[0], abs(ours - theirs));
    max(contestants.queue, largest[1], abs(theirs));
    const std::vector<float> values = to_vector(contestants.queue, largest);
    if (!(values[0] < tolerance * values[1]))
        throw Error("the answer differs from that of " + contestants.peers.front().name);
    return contestants;
}

std::string text_of(const fft::Explanation& explanation) {
    std::ostringstream text;
    text << explanation;
    return text.str();
}

// The targets name cuFFT, which is listed first. Without it, VkFFT stands in.
std::optional<DeviceContestants> fused_power(const Device& device) {
    const std::vector<RawEngine> engines = raw_engines(device);
    if (engines.empty()) return std::nullopt;
    const Queue queue(device);
    const Shape shape = shape_for(device, {{512, 256, 1024}, {2, 8, 1024}}, sizeof(float));
    const fft::Plan<float> plan(device, shape, {.axes = {2}});
    const Array<std::int16_t> samples(device, shape);
    const Array<float> window(device, {1, 1, shape[2]});
    const auto frames = own_allocation<float>(device, shape);
    const auto spectra = own_allocation<Complex64>(device, plan.spectrum_shape());
    const Array<float> ours(device, spectra.shape());
    const Array<float> theirs(device, spectra.shape());
    assign(queue, samples, 30000 * noise_of(shape, queue, 1));
    assign(queue, window, noise_of(window.shape(), queue, 700));

    const RawTransform raw =
        engines.front().plan({queue,
                              {.batch = shape[0] * shape[1], .lengths = {shape[2]}, .is_real = true},
                              frames.buffer(),
                              spectra.buffer()});
    const auto to_power = [](auto bin) { return abs2(bin); };
    const auto separately = [=] {
        assign(queue, frames, samples * window);
        raw();
        assign(queue, theirs, abs2(spectra));
    };
    return checked({.queue = queue,
                    .shape = shape,
                    .ours = {"lamina", [=] { plan.forward(queue, samples * window, ours, to_power); }},
                    .peers = {{engines.front().name + " between two kernels", separately}},
                    .notes = text_of(plan.explain(fft::Direction::forward, samples * window, ours, to_power))},
                   ours, theirs, 1e-4F);
}

// Several images share the filter, since one alone would stay in a large GPU's cache.
std::optional<DeviceContestants> fused_convolution(const Device& device) {
    const std::vector<RawEngine> engines = raw_engines(device);
    if (engines.empty()) return std::nullopt;
    const Queue queue(device);
    const Shape shape = shape_for(device, {{16, 2048, 2048}, {2, 64, 64}}, sizeof(float));
    const auto images = own_allocation<float>(device, shape);
    const auto theirs = own_allocation<float>(device, shape);
    const Array<float> ours(device, shape);
    const Array<float> filter(device, {1, shape[1], shape[2]});
    assign(queue, images, noise_of(shape, queue, 1));
    assign(queue, filter, noise_of(filter.shape(), queue, 700));
    const fft::ConvolutionPlan<float> plan(queue, shape, filter,
                                           {.mode = fft::ConvolutionMode::circular, .axes = {1, 2}});

    const Array<Complex64> kept = fft::rfftn(queue, filter, {.axes = {1, 2}, .norm = fft::Norm::forward});
    const auto spectra = own_allocation<Complex64>(device, {shape[0], shape[1], shape[2] / 2 + 1});
    DenseTransform dense{.batch = shape[0], .lengths = {shape[1], shape[2]}, .is_real = true};
    const RawTransform forward = engines.front().plan({queue, dense, images.buffer(), spectra.buffer()});
    dense.direction = fft::Direction::inverse;
    const RawTransform inverse = engines.front().plan({queue, dense, theirs.buffer(), spectra.buffer()});
    const auto separately = [=] {
        forward();
        assign(queue, spectra, spectra * kept);
        inverse();
    };
    return checked({.queue = queue,
                    .shape = shape,
                    .ours = {"lamina", [=] { plan.convolve(queue, images, ours); }},
                    .peers = {{engines.front().name + " round one kernel", separately}}},
                   ours, theirs, 1e-4F);
}

std::optional<DeviceContestants> half_rows(const Device& device) {
    const Queue queue(device);
    const Shape shape = shape_for(device, {{256, 256, 1024}, {2, 8, 1024}}, sizeof(Complex64));
    const fft::Plan<Complex64> plan(device, shape, {.axes = {2}});
    const Array<complex32> half_signal(device, shape);
    const Array<complex32> ours(device, shape);
    const Array<Complex64> signal(device, shape);
    const Array<Complex64> theirs(device, shape);
    assign(queue, half_signal, polar(1, 3 * noise_of(shape, queue, 1)));
    assign(queue, signal, half_signal);
    return checked({.queue = queue,
                    .shape = shape,
                    .ours = {"lamina", [=] { plan.forward(queue, half_signal, ours); }},
                    .peers = {{"lamina in c64", [=] { plan.forward(queue, signal, theirs); }}},
                    .notes = text_of(plan.explain(fft::Direction::forward, half_signal, ours))},
                   ours, theirs, 1e-3F);
}

const bool fusion_added =
    compare_on_device({"gpu/headline/fused int16 x window, real rows, power", 0.5, fused_power}) &&
    compare_on_device({"gpu/headline/fused 2D circular convolution", 0.7, fused_convolution}) &&
    compare_on_device({"gpu/headline/fused complex32 rows", 0.6, half_rows});

}  // namespace
}  // namespace lamina::bench
