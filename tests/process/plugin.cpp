// A plugin that holds lamina, and makes it start threads.
#include <lamina/lamina.hpp>

extern "C" bool transform_in_plugin() {
    lamina::set_cpu_threads(2);
    const lamina::Queue queue(lamina::Device::open("host"));
    const lamina::Array<std::complex<float>> ones(queue.device(), {512, 512});
    lamina::fill(queue, ones, 1);
    return lamina::max(queue, abs(lamina::fft::fftn(queue, ones))) == 512 * 512;
}
