// Works out the tables of a convolution, in double precision and with the engine itself.
#include "fft/engines/cpu/chirp.hpp"

#include <algorithm>
#include <cmath>

#include <lamina/detail/out_of_memory.hpp>

#include "fft/engines/cpu/transform.hpp"

namespace lamina::detail::cpu {
namespace {

// The successive powers of the least generator of the numbers 1 .. prime - 1.
std::vector<Index> generator_powers(Index prime) {
    std::vector<Index> powers;
    for (Index generator = 2; static_cast<Index>(powers.size()) != prime - 1; ++generator) {
        powers.assign(1, 1);
        for (Index power = generator; power != 1; power = power * generator % prime) powers.push_back(power);
    }
    return powers;
}

}  // namespace

std::vector<std::complex<double>> kernel_spectrum(std::vector<std::complex<double>> kernel, double scale) {
    const auto length = static_cast<Index>(kernel.size());
    Problem problem;
    problem.precision = Precision::f64;
    problem.axes = {{length, complex_bytes(Precision::f64), complex_bytes(Precision::f64)}};
    problem.in_place = true;
    problem.scale = scale / static_cast<double>(length);
    const Transform transform(problem);
    std::vector<std::byte> scratch(transform.scratch_bytes());
    auto* bytes = reinterpret_cast<std::byte*>(kernel.data());
    transform.run(bytes, bytes, scratch.data());
    return kernel;
}

Chirp::Chirp(Index length, Index outputs, Index padded_length, fft::Direction direction, double scale) {
    // These two arrays, and the plan's own copies of them.
    require_room_on_host("fft", static_cast<std::size_t>(length + padded_length), 2 * sizeof(std::complex<double>));
    values.resize(length);
    const Roots<double> roots(2 * length, direction);
    std::vector<std::complex<double>> kernel(padded_length);
    Index square = 0;  // of the index, modulo the order of the roots
    for (Index index = 0; index < length; ++index) {
        values[index] = roots[square];
        if (index < outputs) kernel[index] = std::conj(values[index]);
        if (index > 0 && index <= padded_length - outputs) kernel[padded_length - index] = std::conj(values[index]);
        square += 2 * index + 1;
        if (square >= 2 * length) square -= 2 * length;
    }
    spectrum = kernel_spectrum(std::move(kernel), scale);
}

RaderOrder::RaderOrder(Index prime, fft::Direction direction, double scale) {
    require_room_on_host("fft", static_cast<std::size_t>(prime), 2 * (sizeof(Index) + sizeof(std::complex<double>)));
    outputs = inputs = generator_powers(prime);
    std::reverse(outputs.begin() + 1, outputs.end());
    const Roots<double> roots(prime, direction);
    std::vector<std::complex<double>> kernel;
    kernel.reserve(outputs.size());
    for (const Index power : outputs) kernel.emplace_back(roots[power]);
    spectrum = kernel_spectrum(std::move(kernel), scale);
    // These are Gauss sums, whose sizes are known exactly. Restoring them removes half of the rounding error.
    const double unit = scale / static_cast<double>(prime - 1);
    const long double size = std::abs(unit) * std::sqrt(static_cast<long double>(prime));
    for (auto& value : spectrum) {
        const std::complex<long double> wide = value;
        if (value != 0.0) value = wide * (size / std::sqrt(wide.real() * wide.real() + wide.imag() * wide.imag()));
    }
    spectrum.front() = -unit;
}

}  // namespace lamina::detail::cpu
