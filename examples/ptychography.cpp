// Ptychography: recovers a complex object from the magnitudes of the diffraction patterns of overlapping patches.
#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

#include <lamina/lamina.hpp>

#include "examples/support/picture.hpp"
#include "examples/support/program.hpp"

namespace {

using namespace lamina;
using Complex = std::complex<float>;

Index side = 160;
Index iterations = 200;
constexpr Index probe_side = 32;
constexpr Index scan_step = 6;
constexpr double momentum = 0.9;

// From -1 to 1.
Expression<NumberKind::real> coordinates(const Queue& queue, const Shape& shape) {
    std::vector<float> indices(shape[0] * shape[1]);
    std::iota(indices.begin(), indices.end(), 0.0F);
    return 2 * to_device(queue, indices, shape) / (indices.size() - 1) - 1;
}

// A disc in clear glass, with a chessboard in its amplitude and rings in its phase.
Array<Complex> make_specimen(const Queue& queue) {
    const auto y = coordinates(queue, {side, 1}), x = coordinates(queue, {1, side});
    Array<Complex> specimen(queue.device(), {side, side});
    const auto pattern = polar(where(sin(9 * x) * sin(9 * y) > 0, 0.9, 0.6), sin(25 * (x * x + y * y)));
    assign(queue, specimen, where(x * x + y * y < 0.5, pattern, 1));
    return specimen;
}

// A Gaussian beam, out of focus.
Array<Complex> make_probe(const Queue& queue) {
    const auto y = coordinates(queue, {probe_side, 1}), x = coordinates(queue, {1, probe_side});
    Array<Complex> probe(queue.device(), {probe_side, probe_side});
    assign(queue, probe, exp(Complex(-1, 6) * (x * x + y * y)));
    return probe;
}

// A grid with jitter, since a regular one leaves a periodic pattern undetermined.
Patches make_scan(const Device& device) {
    std::mt19937 random(1);
    const auto jittered = [&](Index position) {
        return std::clamp<Index>(position + static_cast<Index>(random() % 5) - 2, 0, side - probe_side);
    };
    std::vector<std::array<Index, 2>> corners;
    for (Index y = 0; y <= side - probe_side; y += scan_step) {
        for (Index x = 0; x <= side - probe_side; x += scan_step) corners.push_back({jittered(y), jittered(x)});
    }
    return {device, {side, side}, {probe_side, probe_side}, corners};
}

void reconstruct(const Queue& queue) {
    const Device device = queue.device();
    const Patches scan = make_scan(device);
    const auto specimen = make_specimen(queue);
    const auto probe = make_probe(queue);
    const fft::Plan<Complex> plan(device, scan.shape(), {.axes = {1, 2}});
    const Array<Complex> waves(device, scan.shape());
    const auto add_up_waves = [&](const Array<Complex>& image) {
        fill(queue, image, 0);
        scan.add_back(queue, waves, image);
    };

    // The detector keeps only the magnitudes.
    const Array<float> measured(device, scan.shape());
    scan.gather(queue, specimen, waves);
    plan.forward(queue, waves * probe, measured, [](auto bin) { return abs(bin); });

    const Array<Complex> images(device, {4, side, side});
    const auto light = images[0], object = images[1], previous = images[2], guess = images[3];
    assign(queue, waves, abs2(probe));
    add_up_waves(light);
    fill(queue, images[Range{1}], 1);

    // Alternating projections, with momentum. The misfit of each iteration stays on the device until it is shown.
    const Array<float> misfits(device, {iterations, 1, 1, 1});
    const auto iterate = [&](Index iteration) {
        scan.gather(queue, guess, waves);
        plan.forward(queue, waves * probe, waves);
        sum(queue, misfits[iteration], abs2(abs(waves) - measured));
        plan.inverse(queue, waves * (measured / (abs(waves) + 1e-12)), waves,
                     [&](auto wave) { return wave * conj(probe); });
        copy(queue, object, previous);
        add_up_waves(object);
        assign(queue, object, object / (real(light) + 1e-12));
        assign(queue, guess, object + momentum * (object - previous));
    };
    const auto error_at = [&](Index iteration) {
        return std::sqrt(to_vector(queue, misfits[iteration])[0] / to_vector(queue, misfits[0])[0]);
    };

    iterate(0);
    const example::SteadyState steady(device);
    for (Index iteration = 1; iteration < iterations; ++iteration) {
        iterate(iteration);
        if (!example::is_time_to_report(iteration + 1, iterations)) continue;
        std::cout << "iteration " << iteration + 1 << ": error " << error_at(iteration) << std::endl;
    }
    steady.check();
    example::check("last error, as a part of the first", error_at(iterations - 1), 0.01);

    // No measurement sees a constant phase, so take that out. The border, where little light falls, is left out.
    const Range inner{probe_side / 4, -probe_side / 4};
    const Array<Complex> overlap(device, {1, 1});
    sum(queue, overlap, specimen(inner, inner) * conj(object(inner, inner)));
    const auto recovered = object(inner, inner) * polar(1, arg(overlap));
    const Array<float> worst(device, {1, 1});
    max(queue, worst, abs(recovered - specimen(inner, inner)));
    example::check("largest error in the object", to_vector(queue, worst)[0], 0.02);

    // The amplitude on the left and the phase on the right.
    const Index length = recovered.shape()[0];
    const Array<float> picture(device, {length, 2, length});
    assign(queue, picture(all, 0), 4 * abs(recovered) - 3);
    assign(queue, picture(all, 1), arg(recovered));
    example::write_picture(queue, picture.reshape({length, -1}), "ptychography");
}

}  // namespace

int main(int argc, char** argv) {
    return example::run(argc, argv, {{"side", &side}, {"iterations", &iterations}}, reconstruct);
}
