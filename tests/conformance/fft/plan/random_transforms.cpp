// Random transforms against the oracle, and every device and engine against the others.
#include "tests/support/fft/random_transforms.hpp"

#include "tests/support/fft/rig.hpp"

namespace lamina::test {

namespace {

RandomTransforms short_transforms(int count) {
    return {
        .count = count, .lengths = {1, 2, 3, 4, 5, 8, 9, 12, 16, 17, 35, 64}, .most_rank = 5, .most_elements = 6000};
}

}  // namespace

TEST_CASE("random shapes, axes, strides, offsets and overlaps give FFTW's answer, and change nothing else") {
    const auto subject = each_engine();
    check_random_transforms(subject, short_transforms(subject.compiles_kernels() ? 12 : 300));
}

TEST_CASE("hundreds of random layouts give FFTW's answer on every engine, even one that compiles kernels", "[.long]") {
    check_random_transforms(each_engine(), short_transforms(300));
}

TEST_CASE("random long transforms give FFTW's answer", "[.long]") {
    check_random_transforms(each_engine(),
                            {.count = 30,
                             .lengths = {1, 2, 3, 7, 149, 263, 1031, 2104, 2187, 4096, 6110, 16384, 19683},
                             .most_rank = 3,
                             .most_elements = 200'000});
}

TEST_CASE("every device and engine agrees with every other") {
    const Shape shape{3, 12, 16};
    const Index points = transformed_points(shape);
    const auto values = random_values<c64>(3 * 12 * 9);
    std::vector<std::vector<float>> results{reference_inverse<float>(values, shape)};
    for (const Device& device : devices()) {
        const Queue queue(device);
        for (const fft::Engine engine : fft::engines(device)) {
            CAPTURE(device.info().id, engine);
            const auto spectrum = to_device(queue, values, {3, 12, 9});
            const auto result = to_vector(queue, fft::irfftn(queue, spectrum, 16, {.engine = engine}));
            for (const auto& earlier : results) check_close(result, earlier, points);
            results.push_back(result);
        }
    }
}

}  // namespace lamina::test
