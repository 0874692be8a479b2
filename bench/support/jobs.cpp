// The jobs' data, their two forms, and the check of one against the other.
#include "bench/support/jobs.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace lamina::bench {
namespace {

// The same values on the host and on the device.
template <class T>
struct Mirrored {
    Mirrored(const Queue& queue, std::vector<T> values, const Shape& shape = {})
        : host(std::make_shared<std::vector<T>>(std::move(values))), array(to_device(queue, *host, shape)) {}

    T* data() const { return host->data(); }

    std::shared_ptr<std::vector<T>> host;
    Array<T> array;
};

// Whole numbers from 0 to limit - 1, so that sums of small ones are exact in any order.
template <class T>
Mirrored<T> drawn(const Queue& queue, const Shape& shape, Index limit) {
    std::minstd_rand random(static_cast<unsigned>(limit));
    std::vector<T> values(detail::element_count(shape));
    for (T& value : values) value = static_cast<T>(random() % limit);
    return {queue, std::move(values), shape};
}

template <class T, class Out>
Job checked_job(const Queue& queue, const Array<T>& largest, const Mirrored<Out>& out, std::function<void()> enqueue,
                std::function<void()> loop) {
    enqueue();
    loop();
    if (to_vector(queue, out.array) != *out.host) throw Error("lamina and the loop disagree");
    const Array<T> duplicate(queue.device(), largest.shape());
    return {largest.shape(), std::move(enqueue), std::move(loop), [=] { copy(queue, largest, duplicate); }};
}

}  // namespace

Job argmax_job(const Queue& queue, Index count) {
    const auto values = drawn<float>(queue, {count}, 1 << 24);
    const auto peak = drawn<Index>(queue, {1}, 1);
    return checked_job(
        queue, values.array, peak, [=] { argmax(queue, peak.array, values.array); },
        [=] { *peak.data() = std::max_element(values.data(), values.data() + count) - values.data(); });
}

Job take_job(const Queue& queue, Index count, Index extent) {
    const auto table = drawn<float>(queue, {extent}, 1000);
    const auto index = drawn<int>(queue, {count}, extent);
    const auto out = drawn<float>(queue, {count}, 1);
    return checked_job(
        queue, out.array, out, [=] { assign(queue, out.array, take(table.array, index.array)); },
        [=] {
            std::transform(index.data(), index.data() + count, out.data(),
                           [from = table.data()](int at) { return from[at]; });
        });
}

Job scatter_job(const Queue& queue, Index count, Index extent) {
    const auto values = drawn<float>(queue, {count}, 5);
    const auto index = drawn<int>(queue, {count}, extent);
    const auto out = drawn<float>(queue, {extent}, 1);
    const auto loop = [=, sums = out.data(), where = index.data(), terms = values.data()] {
        for (Index at = 0; at < count; ++at) sums[where[at]] += terms[at];
    };
    return checked_job(
        queue, values.array, out, [=] { scatter_add(queue, out.array, index.array, values.array); }, loop);
}

Job radial_bins_job(const Queue& queue, Index side) {
    const auto power = drawn<float>(queue, {side, side}, 5);
    const auto bins = drawn<float>(queue, {side}, 1);
    const auto y = indices({side, side}, 0) - side / 2;
    const auto x = indices({side, side}, 1) - side / 2;
    const auto ring = cast<int>(sqrt(x * x + y * y));
    const auto loop = [side, sums = bins.data(), terms = power.data()] {
        for (Index row = -side / 2; row < side / 2; ++row) {
            const float* centre = terms + (row + side / 2) * side + side / 2;
            for (Index column = -side / 2; column < side / 2; ++column) {
                sums[static_cast<int>(std::sqrt(static_cast<double>(row * row + column * column)))] += centre[column];
            }
        }
    };
    return checked_job(
        queue, power.array, bins, [=] { scatter_add(queue, bins.array, ring, power.array); }, loop);
}

Job resampling_job(const Queue& queue, Index blocks) {
    constexpr Index up = 147;
    constexpr Index down = 160;
    constexpr Index taps = 24;  // for each output
    const auto signal = drawn<float>(queue, {blocks * down + taps}, 19);
    const auto filter = drawn<float>(queue, {up, taps}, 7);  // a row for each phase
    // The tables cover several blocks, so that the rows of the sum are long. `blocks` is a multiple of this.
    constexpr Index span = 8;
    const auto out = drawn<float>(queue, {1, blocks / span, span * up}, 1);

    const Array<float> weights(queue.device(), {taps, 1, span * up});
    const Array<Index> offsets(queue.device(), weights.shape());
    const auto tap = indices(weights.shape(), 0);
    const auto position = arange(span * up) * down;
    const auto enqueue = [=] {
        assign(queue, weights, take(filter.array, position % up * taps + tap));
        assign(queue, offsets, floor_divide(position, up) + tap);
        sum(queue, out.array, weights * take(signal.array, indices({blocks / span, 1}, 0) * (span * down) + offsets));
    };
    const auto loop = [blocks, results = out.data(), samples = signal.data(), phases = filter.data()] {
        for (Index at = 0; at < blocks * up; ++at) {
            float total = 0;
            for (Index j = 0; j < taps; ++j) total += phases[at * down % up * taps + j] * samples[at * down / up + j];
            results[at] = total;
        }
    };
    return checked_job(queue, signal.array, out, enqueue, loop);
}

}  // namespace lamina::bench
