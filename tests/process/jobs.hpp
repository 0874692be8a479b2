// A short job for each part of the library, on harmless data, for tests that run them under some hardship.
#pragma once

#include <array>
#include <complex>
#include <string_view>

#include <lamina/lamina.hpp>

namespace lamina::test {

// It allocates nothing outside lamina, and tells whether the answer is right.
struct Job {
    std::string_view name;
    bool (*run)(const Queue& queue);
};

template <class T>
Array<T> filled(const Queue& queue, const Shape& shape, T value) {
    Array<T> array(queue.device(), shape);
    fill(queue, array, value);
    return array;
}

inline bool is_near(double value, double expected) { return std::abs(value - expected) <= 1e-4 * std::abs(expected); }

// The spectrum of ones is one peak.
template <class Signal>
bool has_one_peak(const Queue& queue, const Shape& shape, fft::Engine engine = fft::Engine::automatic) {
    const auto ones = filled<Signal>(queue, shape, 1);
    const fft::Plan<Signal> plan(queue.device(), shape, {.engine = engine});
    const Array<fft::Spectrum<Signal>> spectrum(queue.device(), plan.spectrum_shape());
    plan.forward(queue, ones, spectrum);
    const auto count = static_cast<double>(ones.size());
    const bool has_peak = is_near(sum(queue, abs2(spectrum)), count * count);
    plan.inverse(queue, spectrum, ones);
    return has_peak && is_near(sum(queue, real(ones)), count);
}

inline constexpr Job plan_job{"a plan", [](const Queue& queue) { return has_one_peak<float>(queue, {6, 202}); }};

inline constexpr Job fused_job{"a fused call", [](const Queue& queue) {
                                   const auto samples = filled<std::int16_t>(queue, {3, 20}, 2);
                                   const Array<float> power(queue.device(), {3, 11});
                                   fft::rfftn(queue, samples * 0.5F, power, [](auto bin) { return abs2(bin); },
                                              {.axes = {1}});
                                   return is_near(sum(queue, power), 3 * 400);
                               }};

inline constexpr Job reduction_job{"a reduction", [](const Queue& queue) {
                                       const auto twos = filled<double>(queue, {5, 37}, 2);
                                       const Array<double> sums(queue.device(), {5, 1});
                                       sum(queue, sums, twos * twos + 1);
                                       return max(queue, sums) == 37 * 5;
                                   }};

inline constexpr Job indexing_job{"indexing", [](const Queue& queue) {
                                      const auto counts = zeros<float>(queue, {3});
                                      scatter_add(queue, counts, floor_divide(arange(9), 3),
                                                  take(filled<float>(queue, {9}, 2), arange(9)));
                                      cumsum(queue, counts, counts, 0);
                                      assign(queue, counts, counts / 6);
                                      return to_vector(queue, counts)[2] == 3;
                                  }};

inline constexpr Job toolbox_job{"the toolbox", [](const Queue& queue) {
                                     const auto ones = filled<float>(queue, {40}, 1);
                                     const Array<float> result(queue.device(), {40});
                                     fft::dctn(queue, ones, result, 2);
                                     fft::fftshift(queue, result, result);
                                     const fft::StftPlan<float> stft(queue.device(), {40},
                                                                     fft::get_window(fft::Window::hann, 8), 4);
                                     const Array<std::complex<float>> frames(queue.device(), stft.spectrum_shape());
                                     stft.forward(queue, ones, frames);
                                     stft.inverse(queue, frames, ones);
                                     return is_near(max(queue, result), 80) &&
                                            is_near(sum(queue, fft::convolve(queue, ones, ones(Range{0, 5}))), 200);
                                 }};

inline constexpr std::array every_job{plan_job, fused_job, reduction_job, indexing_job, toolbox_job};

}  // namespace lamina::test
