// A process for the tests to start: it runs a kernel of VkFFT's and one of lamina's, and says how it came by them.
#include <iostream>

#include <lamina/lamina.hpp>

int main() try {
    using namespace lamina;
    const Device device = Device::open();
    const Queue queue(device);
    const auto signal = to_device(queue, std::vector<std::complex<float>>{1, 0, 2, 0, 3, 0, 4, 0});
    const auto spectrum = fft::fftn(queue, signal[Range{.step = 2}], {.engine = fft::Engine::vkfft});
    const bool is_right = to_vector(queue, spectrum) == std::vector<std::complex<float>>{10, {-2, 2}, -2, {-2, -2}};
    std::cerr << device.kernel_stats().compiled << " compiled, " << device.kernel_stats().loaded << " loaded\n";
    return is_right ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
