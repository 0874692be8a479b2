// Draws the factors of a known signal, and compares an array with their product.
#include "bench/gpu/known_transform.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace lamina::bench {
namespace {

using Exact = std::complex<double>;

std::vector<Exact> first_bins(const std::vector<Exact>& samples, std::size_t bins) {
    const std::size_t length = samples.size();
    std::vector<Exact> roots(length);
    for (std::size_t at = 0; at < length; ++at) {
        roots[at] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(at) / static_cast<double>(length));
    }
    std::vector<Exact> spectrum(bins);
    for (std::size_t bin = 0; bin < bins; ++bin) {
        for (std::size_t at = 0; at < length; ++at) spectrum[bin] += samples[at] * roots[bin * at % length];
    }
    return spectrum;
}

// The values along one axis of three, to be broadcast over the other two.
template <class T>
Array<T> factor_along(const Queue& queue, Index axis, const std::vector<Exact>& exact) {
    std::vector<T> values;
    for (const Exact value : exact) {
        if constexpr (std::floating_point<T>) {
            values.push_back(static_cast<T>(value.real()));
        } else {
            values.push_back(static_cast<T>(value));
        }
    }
    Shape shape{1, 1, 1};
    shape[axis] = std::ssize(values);
    return to_device(queue, values, shape);
}

template <class T>
auto product_of(const std::vector<Array<T>>& factors) {
    return factors[0] * factors[1] * factors[2];
}

// This catches a wrong answer. The conformance suite holds the engines to their accuracy.
template <class T>
bool equals_product(const Queue& queue, const Array<T>& array, double scale, const std::vector<Array<T>>& factors) {
    using Real = typename fft::Spectrum<T>::value_type;
    constexpr double most_relative_error = sizeof(Real) == sizeof(double) ? 1e-12 : 1e-5;
    const Array<Real> total(queue.device(), {1, 1, 1});
    sum(queue, total, abs2(array * static_cast<Real>(scale) - product_of(factors)));
    double energy = 1;
    for (const Array<T>& factor : factors) {
        double factor_energy = 0;
        for (const T value : to_vector(queue, factor)) factor_energy += std::norm(value);
        energy *= factor_energy;
    }
    return std::sqrt(to_vector(queue, total)[0] / energy) <= most_relative_error;
}

}  // namespace

template <class Signal>
KnownTransform<Signal>::KnownTransform(const Queue& queue, const Shape& shape, const Axes& axes) : queue_(queue) {
    constexpr bool is_real = std::floating_point<Signal>;
    std::mt19937 random(1);
    std::uniform_real_distribution<float> uniform(-1, 1);
    for (Index axis = 0; axis < 3; ++axis) {
        std::vector<Exact> values(shape[axis]);
        for (Exact& value : values) value = {uniform(random), is_real ? 0 : uniform(random)};
        signal_factors_.push_back(factor_along<Signal>(queue, axis, values));
        if (std::ranges::count(axes, axis) > 0) {
            values = first_bins(values, is_real && axis == axes[-1] ? values.size() / 2 + 1 : values.size());
        }
        spectrum_factors_.push_back(factor_along<Bin>(queue, axis, values));
    }
}

template <class Signal>
void KnownTransform<Signal>::set_up(fft::Direction direction, const Array<Signal>& signal,
                                    const Array<Bin>& spectrum) const {
    if (direction == fft::Direction::forward) {
        assign(queue_, signal, product_of(signal_factors_));
        fill(queue_, spectrum, NAN);
    } else {
        write_spectrum(spectrum);
        fill(queue_, signal, NAN);
    }
}

template <class Signal>
void KnownTransform<Signal>::write_spectrum(const Array<Bin>& spectrum) const {
    assign(queue_, spectrum, product_of(spectrum_factors_));
}

template <class Signal>
bool KnownTransform<Signal>::is_right(fft::Direction direction, const Array<Signal>& signal, const Array<Bin>& spectrum,
                                      double scale) const {
    return direction == fft::Direction::forward ? equals_product(queue_, spectrum, scale, spectrum_factors_)
                                                : equals_product(queue_, signal, scale, signal_factors_);
}

template class KnownTransform<float>;
template class KnownTransform<double>;
template class KnownTransform<std::complex<float>>;
template class KnownTransform<std::complex<double>>;

}  // namespace lamina::bench
