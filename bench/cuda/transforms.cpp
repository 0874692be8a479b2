// The main job on a slice of pooled memory, beside each raw engine on allocations of its own.
#include <algorithm>
#include <chrono>
#include <cmath>

#include <lamina/cuda.hpp>

#include "backends/cuda/context.hpp"
#include "bench/raw/engines.hpp"
#include "bench/support/comparison.hpp"

namespace lamina::bench {
namespace {

using backend::cuda::ContextGuard;
using backend::cuda::driver;
using Spectrum = Array<std::complex<double>>;

constexpr Index cube_length = 256;

// A program that uses one raw engine.
class RawProgram {
public:
    RawProgram(const Queue& queue, const Array<double>& signal, const Spectrum& expected, const RawEngine& engine)
        : queue_(queue) {
        const auto own_signal = own_allocation<double>(queue.device(), signal.shape());
        const auto own_spectrum = own_allocation<std::complex<double>>(queue.device(), expected.shape());
        copy(queue, signal, own_signal);
        transform_ = engine.plan({queue,
                                  {.lengths = signal.shape(), .is_real = true, .is_double = true},
                                  own_signal.buffer(),
                                  own_spectrum.buffer()});
        run();
        const auto agree = [](auto raw, auto ours) { return std::abs(raw - ours) < 1e-6; };
        if (!std::ranges::equal(to_vector(queue, own_spectrum), to_vector(queue, expected), agree)) {
            throw Error("lamina and the raw engine disagree");
        }
    }

    void run() const {
        transform_();
        const ContextGuard guard(cuda::native_context(queue_.device()));
        driver().cuStreamSynchronize(cuda::native_stream(queue_));
    }

    std::chrono::steady_clock::duration best_time() const {
        auto best = std::chrono::steady_clock::duration::max();
        for (int round = 0; round < 5; ++round) {
            const auto start = std::chrono::steady_clock::now();
            run();
            best = std::min(best, std::chrono::steady_clock::now() - start);
        }
        return best;
    }

private:
    Queue queue_;
    RawTransform transform_;
};

// The peer is the raw form of `engine`, or the faster raw engine if that is automatic.
std::optional<Contestants> main_job(const Device& device, fft::Engine engine) {
    if (device.info().backend != Backend::cuda) return std::nullopt;
    const Queue queue(device);
    const Array<double> signal = Array<double>(device, {3, cube_length, cube_length, cube_length})[1];
    std::vector<double> values(signal.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i * 7919 % 1009) / 1009 - 0.5;
    upload<double>(queue, values, signal);

    const fft::Plan<double> plan(device, signal.shape(), {.engine = engine});
    const Spectrum spectrum(device, plan.spectrum_shape());
    plan.forward(queue, signal, spectrum);

    std::shared_ptr<const RawProgram> peer;
    for (const RawEngine& raw_engine : raw_engines(device)) {
        if (engine != fft::Engine::automatic && engine != raw_engine.engine) continue;
        auto candidate = std::make_shared<const RawProgram>(queue, signal, spectrum, raw_engine);
        if (!peer || candidate->best_time() < peer->best_time()) peer = std::move(candidate);
    }
    const auto ours = [=] {
        plan.forward(queue, signal, spectrum);
        queue.finish();
    };
    return Contestants{ours, [peer] { peer->run(); }};
}

const bool main_jobs_added = compare({"cuda/256^3 real f64 on a slice", "the faster raw engine", 1.02,
                                      [](const Device& device) { return main_job(device, fft::Engine::automatic); }}) &&
                             compare({"cuda/the same by cufft", "raw cuFFT", std::nullopt,
                                      [](const Device& device) { return main_job(device, fft::Engine::cufft); }}) &&
                             compare({"cuda/the same by vkfft", "raw VkFFT", std::nullopt,
                                      [](const Device& device) { return main_job(device, fft::Engine::vkfft); }});

}  // namespace
}  // namespace lamina::bench
