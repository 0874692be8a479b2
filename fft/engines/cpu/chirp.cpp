// Works out the tables of a convolution, in double precision and with the engine itself.
#include "fft/engines/cpu/chirp.hpp"

#include "fft/engines/cpu/transform.hpp"

namespace lamina::detail::cpu {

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

Chirp::Chirp(Index length, Index padded_length, fft::Direction direction, double scale) : values(length) {
    const Roots<double> roots(2 * length, direction);
    std::vector<std::complex<double>> kernel(padded_length);
    Index square = 0;  // of the index, modulo the order of the roots
    for (Index index = 0; index < length; ++index) {
        values[index] = roots[square];
        kernel[index] = kernel[index == 0 ? 0 : padded_length - index] = std::conj(values[index]);
        square += 2 * index + 1;
        if (square >= 2 * length) square -= 2 * length;
    }
    spectrum = kernel_spectrum(std::move(kernel), scale);
}

}  // namespace lamina::detail::cpu
