// The device under the test layer's disguises.
#include "tests/support/fft/oracle.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {

// Without this, a layer that failed to load would let the runs under it pass on a plain CPU device.
TEST_CASE("a disguised device is taken for a GPU, whose only engine is VkFFT", "[gpu][gpu-without-double]") {
    const Device device = Device::open("opencl");
    CHECK_FALSE(device.info().is_cpu);
    CHECK(fft::engines(device) == std::vector{fft::Engine::vkfft});
}

TEST_CASE("double precision is refused where the device lacks it, and nothing changes", "[gpu-without-double]") {
    const Device device = Device::open("opencl");
    const Queue queue(device);
    REQUIRE_FALSE(device.info().has_double);
    CHECK_REFUSES(fft::Plan<double>(device, {16}), Unsupported, "double", device.info().id);

    const auto values = random_values<std::complex<double>>(16);
    const auto array = to_device(queue, values);
    CHECK_REFUSES(fft::fftn(queue, array, array), Unsupported, "double", device.info().id);
    CHECK(to_vector(queue, array) == values);
}

TEST_CASE("a device without double precision still moves doubles, and transforms floats", "[gpu-without-double]") {
    const Queue queue(Device::open("opencl"));
    const auto doubles = to_device(queue, std::vector{1.0, 2.0, 3.0});
    CHECK(to_vector(queue, doubles[Range{.step = -2}]) == std::vector{3.0, 1.0});

    const fft::Options scaled{.norm = fft::Norm::ortho};
    const auto signal = random_values<float>(17);
    check_close(to_vector(queue, fft::rfftn(queue, to_device(queue, signal), scaled)),
                reference_forward(signal, {17}, scaled), 17);
}

}  // namespace lamina::test
