// Fused transforms on the host, on arrays larger than the caches: against the bare transform, and against FFTW.
#include "bench/toolbox/on_host.hpp"

namespace lamina::bench {
namespace {

constexpr Index frame_count = 32768;
constexpr Index frame_length = 1024;
constexpr Index frame_bins = frame_length / 2 + 1;

// From 16-bit samples to power, and the arrays that the same job needs when it is not fused.
struct Spectrometer {
    explicit Spectrometer(Queue its_queue) : queue(std::move(its_queue)) {
        fill_with_noise(frames);
        fill_with_noise(window);
        assign(queue, samples, 30000 * frames);
        assign(queue, frames, samples * window);
    }

    void run_fused() const {
        plan.forward(queue, samples * window, power, [](auto bin) { return abs2(bin); });
    }

    Queue queue;
    Device device = queue.device();
    Array<std::int16_t> samples{device, {frame_count, frame_length}};
    Array<float> window{device, {frame_length}};
    Array<float> frames{device, samples.shape()};
    Array<c64> spectra{device, {frame_count, frame_bins}};
    Array<float> power{device, spectra.shape()};
    Array<float> their_power{device, spectra.shape()};
    fft::Plan<float> plan{device, samples.shape(), {.axes = {1}}};
};

Contestants power_against_bare(const Queue& queue, int /*threads*/) {
    const Spectrometer job(queue);
    Contestants both{[job] { job.run_fused(); }, [job] { job.plan.forward(job.queue, job.frames, job.spectra); }};
    both.ours();
    both.peer();
    assign(queue, job.their_power, abs2(job.spectra));
    require_agreement(job.power, job.their_power);
    return both;
}

void apply_window(const std::int16_t* samples, const float* window, float* frames, int threads) {
#pragma omp parallel for num_threads(threads)
    for (Index frame = 0; frame < frame_count; ++frame) {
#pragma omp simd
        for (Index at = 0; at < frame_length; ++at) {
            frames[frame * frame_length + at] = static_cast<float>(samples[frame * frame_length + at]) * window[at];
        }
    }
}

void take_power(const float* parts, float* power, int threads) {
#pragma omp parallel for simd num_threads(threads)
    for (Index at = 0; at < frame_count * frame_bins; ++at) {
        power[at] = parts[2 * at] * parts[2 * at] + parts[2 * at + 1] * parts[2 * at + 1];
    }
}

Contestants power_against_fftw(const Queue& queue, int threads) {
    const Spectrometer job(queue);
    float* frames = host_span(job.frames).data();
    float* parts = host_span(job.spectra.as<float>()).data();
    const auto peer = std::make_shared<test::FftwPlan<float>>(
        test::FftwKind::from_real, std::array{fftw_iodim64{frame_length, 1, 1}},
        std::array{fftw_iodim64{frame_count, frame_length, frame_bins}}, frames, parts, FFTW_MEASURE);
    Contestants both{[job] { job.run_fused(); },
                     [=] {
                         apply_window(host_span(job.samples).data(), host_span(job.window).data(), frames, threads);
                         peer->run();
                         take_power(parts, host_span(job.their_power).data(), threads);
                     }};
    both.ours();
    both.peer();
    require_agreement(job.power, job.their_power);
    return both;
}

Contestants half_against_single(const Queue& queue, int /*threads*/) {
    const Device device = queue.device();
    const Shape shape{frame_count / 2, frame_length};
    const Array<c64> signal(device, shape);
    const Array<c64> spectrum(device, shape);
    const Array<complex32> half_signal(device, shape);
    const Array<complex32> half_spectrum(device, shape);
    const fft::Plan<c64> plan(device, shape, {.axes = {1}});
    fill_with_noise(signal.as<float>());
    assign(queue, half_signal, signal);
    assign(queue, signal, half_signal);

    Contestants both{[=] { plan.forward(queue, half_signal, half_spectrum); },
                     [=] { plan.forward(queue, signal, spectrum); }};
    both.ours();
    both.peer();
    const Array<float> worst(device, {1, 1});
    max(queue, worst, abs(half_spectrum - spectrum) - 0x1p-11 * abs(spectrum));
    if (!(host_span(worst)[0] < 1e-4F)) throw std::runtime_error("the answer differs from the peer's");
    return both;
}

const bool fusion_added =
    compare_on_host("fusion/int16 x window, real rows of 1024, power", "the bare f32 transform", 1.15,
                    power_against_bare) &&
    compare_on_host("fusion/the same power beside FFTW", "FFTW MEASURE between two loops", 0.5, power_against_fftw) &&
    compare_on_host("fusion/complex32 in and out, rows of 1024", "the same in c64", 0.9, half_against_single);

}  // namespace
}  // namespace lamina::bench
