// What a transform asks of the driver: how many launches, how many passes, and which streams wait.
#include <lamina/cuda.hpp>

#include "tests/backends/cuda/raw.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cuda_sim/control.hpp"
#include "tests/support/fft/random_views.hpp"
#include "tests/support/fft/rig.hpp"
#include "tests/support/fft/route_cases.hpp"

using namespace lamina;

namespace {

cuda_sim::Activity activity_of(const Queue& queue, const std::function<void()>& work) {
    queue.finish();
    cuda_sim::take_activity();
    work();
    queue.finish();
    return cuda_sim::take_activity();
}

TEST_CASE("the default route keeps to its launches, no named engine takes fewer, and each takes what it explains",
          "[routes]") {
    const Queue queue(Device::open("cuda:0"));
    for (const test::RouteCase& layout : test::route_cases(queue)) {
        std::size_t by_default = 0;
        for (const fft::Engine engine : {fft::Engine::automatic, fft::Engine::cufft, fft::Engine::vkfft}) {
            const auto [how, call] = layout.prepare(engine);
            const cuda_sim::Activity seen = activity_of(queue, call);
            INFO(layout.name << " on " << engine << ": " << how);
            CHECK(how.launches == seen.launches);
            if (engine == fft::Engine::automatic) by_default = seen.launches;
            CHECK(by_default <= std::min(seen.launches, layout.most_launches));
            // Each pass writes the data once, as a signal or as its slightly larger spectrum.
            if (seen.cufft_calls > 0) continue;
            const double written = static_cast<double>(seen.stored_bytes) / static_cast<double>(layout.output_bytes);
            CHECK(how.passes == static_cast<std::size_t>(std::lround(written)));
        }
    }
}

template <class Signal>
void check_random_route(const Queue& queue, test::RandomViews& random) {
    using Spectrum = fft::Spectrum<Signal>;
    const Shape shape = random.shape({2, 3, 4, 8, 16, 40}, 4, 20000);
    fft::Options options{.axes = random.axes(shape)};
    const auto place = [&]<class T>(const Shape& of, T /*element*/) {
        if (random.one_in(2)) return zeros<T>(queue, of);
        const test::Placement at = random.placement<T>(of);
        return Array<T>(zeros<std::byte>(queue, {at.bytes}).buffer(), at.shape, at.strides, at.offset);
    };
    const auto signal = place(shape, Signal{});
    const auto spectrum = place(fft::Plan<Signal>(queue.device(), shape, options).spectrum_shape(), Spectrum{});
    const auto direction = random.one_in(2) ? fft::Direction::forward : fft::Direction::inverse;

    std::vector<fft::Explanation> routes;
    for (const fft::Engine engine : {fft::Engine::automatic, fft::Engine::cufft, fft::Engine::vkfft}) {
        options.engine = engine;
        const fft::Plan<Signal> plan(queue.device(), shape, options);
        const fft::Explanation how = routes.emplace_back(plan.explain(direction, signal, spectrum));
        INFO("shape " << shape << ", axes " << options.axes << ", strides " << signal.strides() << " and "
                      << spectrum.strides() << "\ndefault: " << routes.front() << "\nthis: " << how);
        const auto call = [&] {
            direction == fft::Direction::forward ? plan.forward(queue, signal, spectrum)
                                                 : plan.inverse(queue, spectrum, signal);
        };
        CHECK(activity_of(queue, call).launches == how.launches);
        // The documented exception: a call of cuFFT hides its kernels, and loses to a route with fewer passes.
        const bool hides_passes = how.engine == fft::Engine::cufft && routes.front().passes < how.passes;
        CHECK((routes.front().launches <= how.launches || hides_passes));
    }
}

TEST_CASE("on random layouts no named engine takes fewer launches than the default", "[.][long][routes]") {
    const Queue queue(Device::open("cuda:0"));
    for (unsigned seed = 0; seed < 150; ++seed) {
        INFO("seed " << seed);
        test::RandomViews random(seed);
        (random.one_in(2) ? check_random_route<float> : check_random_route<test::c64>)(queue, random);
    }
}

TEST_CASE("a normalised transform takes no pass to scale, and one that needs no scale stays with cuFFT", "[routes]") {
    const Queue queue(Device::open("cuda:0"));
    const Shape shape = GENERATE(Shape{16}, Shape{16, 16, 16}, Shape{65536});
    const auto data = zeros<std::complex<float>>(queue, shape);
    const fft::Plan<std::complex<float>> plan(queue.device(), shape);
    const fft::Explanation forward = plan.explain(fft::Direction::forward, data, data);
    const fft::Explanation inverse = plan.explain(fft::Direction::inverse, data, data);
    CHECK(forward.engine == fft::Engine::cufft);
    CHECK(inverse.engine == fft::Engine::vkfft);
    CHECK(inverse.passes == forward.passes);
    CHECK(activity_of(queue, [&] { plan.inverse(queue, data, data); }).stored_bytes ==
          inverse.passes * 8 * data.size());
}

TEST_CASE("a fused call is as many launches as the bare transform on VkFFT, and moves each byte once", "[routes]") {
    const Queue queue(Device::open("cuda:0"));
    const auto samples = zeros<std::int16_t>(queue, {8, 80})(all, Range{3, 67});
    const auto window = zeros<float>(queue, {64});
    const auto power = zeros<float>(queue, {8, 33});
    const auto to_power = [](auto bin) { return abs2(bin); };
    const auto activity_on = [&](fft::Engine engine, const Axes& axes) {
        const fft::Plan<float> plan(queue.device(), {8, 64}, {.axes = axes, .engine = engine});
        const fft::Explanation how = plan.explain(fft::Direction::forward, samples * window, power, to_power);
        const auto seen = activity_of(queue, [&] { plan.forward(queue, samples * window, power, to_power); });
        CHECK(how.launches == seen.launches);
        return seen;
    };
    const cuda_sim::Activity fused = activity_on(fft::Engine::automatic, {1});
    CHECK(fused.launches == 1);
    CHECK(fused.stored_bytes == power.size() * sizeof(float));
    CHECK(activity_on(fft::Engine::vkfft, {0, 1}).launches == 2);
    CHECK(activity_on(fft::Engine::cufft, {1}).launches == 3);
}

// The simulator runs a stream only as far as something waits for it.
TEST_CASE("equal transforms on two streams wait neither for one plan of cuFFT nor for one work area", "[routes]") {
    const Device device = Device::open("cuda:0");
    const Queue first(device);
    const Queue second(device);
    const Pool pool(device);
    const std::array arrays{zeros<std::complex<float>>(first, {4096}), zeros<std::complex<float>>(first, {4096})};
    const fft::Plan<std::complex<float>> plan(device, {4096}, {.engine = fft::Engine::cufft, .pool = pool});
    REQUIRE(plan.explain(fft::Direction::forward, arrays[0], arrays[0]).scratch_bytes > 0);

    std::size_t plans = 0;
    std::size_t reserved = 0;
    for (int round = 0; round < 3; ++round) {
        first.finish();
        bool first_has_run = false;
        first.call([&] { first_has_run = true; });
        plan.forward(first, arrays[0], arrays[0]);
        const Queue passing(device);
        for (const Queue& other : {second, passing}) {
            plan.forward(other, arrays[1], arrays[1]);
            other.finish();
        }
        CHECK_FALSE(first_has_run);
        first.finish();
        if (round == 0)
            std::tie(plans, reserved) = std::pair(cuda_sim::live_objects().cufft_plans, pool.stats().reserved_bytes);
    }
    CHECK(cuda_sim::live_objects().cufft_plans == plans);
    CHECK(pool.stats().reserved_bytes == reserved);
}

TEST_CASE("a stream that is adopted anew for each call needs no new plan of cuFFT and no new work area", "[routes]") {
    const Device device = Device::open("cuda:0");
    const test::raw::ContextGuard guard(cuda::native_context(device));
    const test::raw::OwnedStream stream = test::raw::new_stream();
    const Pool pool(device);
    const Queue queue(device);
    const auto data = zeros<std::complex<float>>(queue, {4096});
    queue.finish();
    const fft::Plan<std::complex<float>> plan(device, {4096}, {.engine = fft::Engine::cufft, .pool = pool});
    const auto held_after = [&](int calls) {
        for (int call = 0; call < calls; ++call) plan.forward(cuda::adopt(device, stream.get()), data, data);
        return std::pair(cuda_sim::live_objects().cufft_plans, pool.stats().reserved_bytes);
    };
    const auto [plans, reserved] = held_after(2);
    const auto [later_plans, later_reserved] = held_after(10);
    CHECK(later_plans == plans);
    CHECK(later_reserved == reserved);
}

TEST_CASE("arrays and kernels forget the adopted queues whose work has ended", "[routes]") {
    const Device device = Device::open("cuda:0");
    const test::raw::ContextGuard guard(cuda::native_context(device));
    const test::raw::OwnedStream stream = test::raw::new_stream();
    const auto data = zeros<float>(Queue(device), {64});
    const auto events_after = [&](int calls) {
        for (int call = 0; call < calls; ++call) {
            assign(cuda::adopt(device, stream.get()), data, data + 1);
            cuda::adopt(device, stream.get()).finish();
        }
        return cuda_sim::live_objects().events;
    };
    const std::size_t events = events_after(2);
    CHECK(events_after(10) == events);
}

TEST_CASE("when a call of cuFFT's planning fails, VkFFT does the transform", "[routes]") {
    const Queue queue(Device::open("cuda:0"));
    const auto data = to_device(queue, std::vector<std::complex<float>>{1, 2, 3, 4});
    fft::clear_plan_cache();
    const fft::Plan<std::complex<float>> plan(queue.device(), {4});
    cuda_sim::fail_after(0);
    plan.forward(queue, data, data);
    CHECK(cuda_sim::stop_failing() == "cufftCreate");
    CHECK(to_vector(queue, data) == std::vector<std::complex<float>>{10, {-2, 2}, -2, {-2, -2}});
    const fft::Explanation how = plan.explain(fft::Direction::forward, data, data);
    CHECK(how.engine == fft::Engine::vkfft);
    test::check_mentions(how.reason, {"cufft failed to plan", "cufftCreate"});
}

TEST_CASE("expressions, copies and fills move 16 bytes at a time where the layout allows", "[routes]") {
    const Queue queue(Device::open("cuda:0"));
    const auto check_wide = [&](const char* name, std::size_t narrow_bytes, const std::function<void()>& work) {
        const cuda_sim::Activity seen = activity_of(queue, work);
        INFO(name);
        CHECK(seen.wide_bytes > 0);
        CHECK(seen.loaded_bytes + seen.stored_bytes - seen.wide_bytes == narrow_bytes);
    };
    const auto x = zeros<float>(queue, {8, 1000});
    const auto y = zeros<float>(queue, {8, 1000});
    const auto z = zeros<std::complex<float>>(queue, {8, 1000});
    const auto bytes = zeros<std::uint8_t>(queue, {8, 1024});
    const Range odd{0, 997};
    check_wide("floats", 0, [&] { assign(queue, y, 2 * x + y); });
    check_wide("complex numbers", 0, [&] { assign(queue, z, z * conj(z)); });
    check_wide("bytes", 0, [&] { assign(queue, bytes, bytes + 1); });
    check_wide("rows with a remainder", 8 * 2 * 4, [&] { assign(queue, y(all, odd), -x(all, odd)); });
    check_wide("a copy", 8 * 2 * 4, [&] { copy(queue, x(all, odd), y(all, odd)); });
    check_wide("a fill", 8 * 4, [&] { fill(queue, y(all, odd), 1.5F); });
    const Array<float> sums(queue.device(), {8, 1});
    check_wide("sums of rows", 8 * 4, [&] { sum(queue, sums, x); });

    // The same kernel serves a view that is not aligned.
    const std::size_t compiled = queue.device().kernel_stats().compiled;
    CHECK(activity_of(queue, [&] { assign(queue, y(all, Range{1}), -x(all, Range{1})); }).stored_bytes == 8 * 999 * 4);
    CHECK(queue.device().kernel_stats().compiled == compiled);
}

}  // namespace
