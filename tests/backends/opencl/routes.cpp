// The launches that a transform puts on the queue of an OpenCL GPU.
#include "tests/support/catch.hpp"
#include "tests/support/fft/route_cases.hpp"
#include "tests/support/opencl_layer/faults.hpp"

namespace lamina::test {
namespace {

std::size_t launches_of(const std::function<void()>& work) {
    std::size_t launches = 0;
    opencl_layer::observe_calls([&](std::string_view function) {
        for (const char* command : {"NDRangeKernel", "NativeKernel", "Buffer"}) {
            launches += function.starts_with("clEnqueue") && function.ends_with(command) ? 1 : 0;
        }
    });
    work();
    opencl_layer::observe_calls({});
    return launches;
}

TEST_CASE("the default route keeps to its launches, and takes those that it explains") {
    const Queue queue(Device::open("opencl"));
    for (const RouteCase& layout : route_cases(queue)) {
        const auto [how, call] = layout.prepare(fft::Engine::automatic);
        INFO(layout.name << ": " << how);
        CHECK(launches_of(call) == how.launches);
        CHECK(how.launches <= layout.most_launches);
    }
}

TEST_CASE("the launches that reach pinned memory are explained too") {
    const Queue queue(Device::open("opencl"));
    const Array<std::complex<float>> pinned(queue.device().pool(MemoryKind::pinned), {4, 20});
    fill(queue, pinned, 1);
    const auto spectrum = zeros<std::complex<float>>(queue, {4, 16});
    const fft::Plan<std::complex<float>> plan(queue.device(), {4, 16}, {.axes = {1}});
    for (const auto& signal : {pinned(all, Range{0, 16}), pinned.reshape({5, 16})[Range{1}]}) {
        const fft::Explanation how = plan.explain(fft::Direction::forward, signal, spectrum);
        CHECK(launches_of([&] { plan.forward(queue, signal, spectrum); }) == how.launches);
    }
}

}  // namespace
}  // namespace lamina::test
