// What a forked child can do with the host, and with the devices of its parent.
#include <atomic>
#include <future>
#include <optional>
#include <thread>

#include "core/support/once.hpp"
#include "tests/process/child.hpp"
#include "tests/support/delay.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

using Complex = std::complex<float>;

bool transforms_ones(const Queue& queue, const Shape& shape) {
    const Array<Complex> ones(queue.device(), shape);
    fill(queue, ones, 1);
    const Array<Complex> spectrum = fft::fftn(queue, ones);
    const auto count = static_cast<double>(ones.size());
    return std::abs(max(queue, abs(spectrum)) / count - 1) < 1e-4 && sum(queue, abs(spectrum) > count / 100) == 1;
}

bool names_the_fork(const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        return std::string_view(error.what()).find("fork") != std::string_view::npos;
    }
    return false;
}

TEST_CASE("a child and its own child transform on the host with all their threads", "[host]") {
    set_cpu_threads(3);
    const Queue queue(Device::open("host"));
    REQUIRE(transforms_ones(queue, {512, 512}));
    const auto transform = [&] {
        EXPECT(helper_threads() == 0);
        EXPECT(transforms_ones(queue, {512, 512}));
        EXPECT(helper_threads() == 2);
    };
    CHECK(in_a_child([&] {
              transform();
              EXPECT(in_a_child(transform) == "exit 0");
          }) == "exit 0");
    CHECK(transforms_ones(queue, {512, 512}));
    set_cpu_threads(0);
}

TEST_CASE("a child uses the host whatever the parent's other threads were doing at the fork", "[host]") {
    const Queue queue(Device::open("host"));
    const Pool pool = queue.device().pool();
    std::atomic<Index> length = 2;
    const std::vector<std::function<void()>> jobs{[&] { EXPECT(transforms_ones(queue, {2 + length++ % 3000})); },
                                                  [&] {
                                                      EXPECT(pool.allocate(1000).size() == 1000);
                                                      pool.trim();
                                                      EXPECT(fft::plan_cache_stats().capacity > 0);
                                                  },
                                                  [&] {
                                                      const Queue own(queue.device());
                                                      const auto table = zeros<int>(own, {4});
                                                      EXPECT(sum(queue, take(table, arange(4)) + 1) == 4);
                                                      queue.finish();
                                                      fft::clear_plan_cache();
                                                  }};
    std::atomic<bool> is_over = false;
    std::vector<std::jthread> threads;
    threads.reserve(jobs.size());
    for (const auto& job : jobs) {
        threads.emplace_back([&] {
            while (!is_over) job();
        });
    }
    for (int round = 0; round < 40 * randomness().rounds; ++round) {
        CHECK(in_a_child([&] {
                  --length;  // the plan that may be half made
                  for (const auto& job : jobs) job();
                  std::_Exit(0);  // a leak checker would miss what the other threads held
              }) == "exit 0");
    }
    is_over = true;
}

TEST_CASE("a child makes for itself what another thread was making at the fork", "[host]") {
    detail::Once once;
    std::promise<void> has_begun;
    std::promise<void> may_end;
    const std::jthread maker([&] {
        once.call([&] {
            has_begun.set_value();
            may_end.get_future().wait();
        });
    });
    has_begun.get_future().wait();
    CHECK(in_a_child([&] {
              int calls = 0;
              for (int time = 0; time < 2; ++time) once.call([&] { ++calls; });
              std::_Exit(calls == 1 ? 0 : 1);
          }) == "exit 0");
    may_end.set_value();
}

TEST_CASE("a child is refused its parent's device, drops its handles and exits, while the work goes on", "[device]") {
    const Device device = Device::open();
    SKIP_UNLESS(device.info().backend != Backend::host, "a device with a driver");
    struct Handles {
        Queue queue;
        Pool pool;
        Array<Complex> signal;
        Array<float> pinned;
        fft::Plan<Complex> plan;
        Program program;
        Event event;
    };
    std::optional<Handles> held(std::in_place);
    held->queue = Queue(device);
    held->pool = Pool(device);
    held->signal = Array<Complex>(held->pool, {64});
    held->pinned = Array<float>(Pool(device, {.kind = MemoryKind::pinned}), {64});
    held->plan = fft::Plan<Complex>(device, {64}, {.engine = fft::engines(device).back()});
    held->program = Program::compile(device, "LAMINA_KERNEL idle() {}");
    const Kernel kernel = held->program.kernel("idle");
    fill(held->queue, held->signal, 1);
    held->plan.forward(held->queue, held->signal, held->signal);
    held->queue.finish();
    Gate gate(held->queue);
    held->plan.forward(held->queue, held->signal, held->signal);
    held->event = held->queue.record();

    CHECK(in_a_child([&] {
              const Queue host(Device::open("host"));
              const Array<Complex> on_host(host.device(), {64});
              EXPECT(names_the_fork([&] { Device::open(device.info().id); }));
              EXPECT(names_the_fork([&] { Queue{device}; }));
              EXPECT(names_the_fork([&] { Array<float>(device, {4}); }));
              EXPECT(names_the_fork([&] { held->queue.finish(); }));
              EXPECT(names_the_fork([&] { held->pool.allocate(8); }));
              EXPECT(names_the_fork([&] { held->pool.trim(); }));
              EXPECT(names_the_fork([&] { held->event.wait(); }));
              EXPECT(names_the_fork([&] { host.wait(held->event); }));
              EXPECT(names_the_fork([&] { copy(host, held->signal, on_host); }));
              EXPECT(names_the_fork([&] { host_span(held->pinned); }));
              EXPECT(names_the_fork([&] { assign(held->queue, held->signal, held->signal * 2); }));
              EXPECT(names_the_fork([&] { held->plan.forward(held->queue, held->signal, held->signal); }));
              EXPECT(names_the_fork([&] { held->plan.explain(fft::Direction::forward, held->signal, held->signal); }));
              EXPECT(names_the_fork([&] { held->program.binary(); }));
              EXPECT(names_the_fork([&] { kernel.suggested_block_size(); }));
              held.reset();
              fft::clear_plan_cache();
              EXPECT(transforms_ones(host, {512, 512}));
          }) == "exit 0");

    CHECK(gate.open());
    CHECK(to_vector(held->queue, held->signal) == std::vector<Complex>(64, 64));
}

}  // namespace
}  // namespace lamina::test
