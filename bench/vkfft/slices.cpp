// What it costs to run VkFFT through lamina on a slice, and not by itself on a buffer of its own.
#include <algorithm>
#include <stdexcept>

#include "bench/raw/engines.hpp"
#include "bench/support/comparison.hpp"

namespace lamina::bench {
namespace {

using Complex = std::complex<float>;
constexpr Index row_length = 512;

std::optional<Contestants> rows_of_a_slice(const Device& device, Index rows, int calls) {
    if (device.info().backend != Backend::opencl) return std::nullopt;
    std::vector<Complex> values(rows * row_length);
    for (std::size_t at = 0; at < values.size(); ++at)
        values[at] = {static_cast<float>(at % 7), static_cast<float>(at % 5)};

    const Queue queue(device);
    const auto input = Array<Complex>(device, {3, rows, row_length})[1];
    const auto output = Array<Complex>(device, {3, rows, row_length})[2];
    const fft::Plan<Complex> plan(device, input.shape(),
                                  {.axes = {1}, .engine = fft::Engine::vkfft, .allow_staging = false});
    const auto raw_input = own_allocation<Complex>(device, input.shape());
    const auto raw_output = own_allocation<Complex>(device, output.shape());
    const RawTransform raw = plan_raw_vkfft_on_opencl(
        {queue, {.batch = rows, .lengths = {row_length}}, raw_input.buffer(), raw_output.buffer()});

    upload(queue, values, input);
    plan.forward(queue, input, output);
    upload(queue, values, raw_input);
    raw();
    const auto agree = [](Complex ours, Complex theirs) { return std::abs(ours - theirs) < 0.01F; };
    if (!std::ranges::equal(to_vector(queue, output), to_vector(queue, raw_output), agree))
        throw std::runtime_error("the answers differ");

    const auto repeated = [=](auto call) {
        return [=] {
            for (int turn = 0; turn < calls; ++turn) call();
            queue.finish();
        };
    };
    return Contestants{repeated([=] { plan.forward(queue, input, output); }), repeated(raw)};
}

const bool added_many_rows = compare({"vkfft/c64 2048 x 512 along the last axis, on a slice", "raw VkFFT", 1.05,
                                      [](const Device& device) { return rows_of_a_slice(device, 2048, 1); }, 3});

const bool added_one_row = compare({"vkfft/one row of 512 on a slice, 500 calls", "raw VkFFT", 1.25,
                                    [](const Device& device) { return rows_of_a_slice(device, 1, 500); }, 3});

}  // namespace
}  // namespace lamina::bench
