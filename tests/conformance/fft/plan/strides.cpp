// Transforms along any axes of views with any strides.
#include <cmath>
#include <numbers>

#include "tests/support/fft/rig.hpp"

namespace lamina::test {

TEST_CASE("the columns of a pitched array are transformed where they lie") {
    Rig rig(each_engine());
    const auto pitched = rig.array<c64>({4096, 1028})(all, Range{0, 1024});
    CHECK(stages_nothing(rig.forward<c64>(pitched, pitched, {.axes = {0}})));
    CHECK(stages_nothing(rig.forward<c64>(pitched, rig.array<c64>({4096, 1024}), {.axes = {0}})));
}

TEST_CASE("a few long columns with a pitch leave the padding alone", "[gpu-like]") {
    Rig rig(each_engine());
    const auto pitched = rig.array<c64>({4096, 20})(all, Range{0, 16});
    CHECK(stages_nothing(rig.forward<c64>(pitched, pitched, {.axes = {0}})));
}

TEST_CASE("the transformed axis may have a step of 2 or -1, and the other side is then not staged", "[oclgrind]") {
    Rig rig(each_engine());
    const auto dense = rig.array<c64>({256});
    const auto wide = rig.array<c64>({512});
    for (const auto& stepped : {wide[Range{.step = 2}], wide[Range{255, {}, -1}]}) {
        CAPTURE(stepped.strides());
        CHECK(rig.forward<c64>(stepped, dense).output != fft::Route::staged);
        CHECK(rig.forward<c64>(dense, stepped).input != fft::Route::staged);
        rig.forward<c64>(stepped, stepped);
    }
}

TEST_CASE("a batch may run backwards on either side") {
    Rig rig(each_engine());
    const auto forwards = rig.array<c64>({40, 256});
    const auto backwards = rig.array<c64>({40, 256})[Range{.step = -1}];
    rig.forward<c64>(forwards, backwards, {.axes = {1}});
    CHECK(stages_nothing(rig.forward<c64>(backwards, backwards, {.axes = {1}})));
    CHECK(rig.forward<c64>(forwards, backwards(all, Range{.step = -1}), {.axes = {1}}).input != fft::Route::staged);
}

TEST_CASE("a middle axis is transformed with nothing staged") {
    Rig rig(each_engine());
    const Shape shape{13, 256, 1024};
    CHECK(stages_nothing(rig.forward<c64>(rig.array<c64>(shape), rig.array<c64>(shape), {.axes = {1}})));
}

TEST_CASE("a transposed array is transformed along each axis with nothing staged") {
    Rig rig(each_engine());
    const auto input = rig.array<c64>({1, 100, 1400}).transpose();
    const auto output = rig.array<c64>({1, 100, 1400}).transpose();
    for (Index axis = 0; axis < 3; ++axis) {
        CHECK(stages_nothing(rig.forward<c64>(input, output, {.axes = {axis}})));
    }
}

TEST_CASE("the output may be the transpose of the input's layout, also on the same bytes", "[oclgrind]") {
    Rig rig(each_engine());
    const auto square = rig.array<c64>({20, 20});
    const auto explanation = rig.forward<c64>(square, rig.array<c64>({20, 20}).transpose());
    CHECK((explanation.input != fft::Route::staged || explanation.output != fft::Route::staged));
    CHECK_FALSE(stages_nothing(rig.forward<c64>(square, square.transpose())));
}

TEST_CASE("any axes of an array of high rank can be transformed, in any order") {
    Rig rig(each_engine());
    const Shape five{4, 3, 4, 2, 4};
    rig.forward<c64>(rig.array<c64>(five), rig.array<c64>(five), {.axes = {0, 2, 4}});
    rig.forward<c64>(rig.array<c64>(five), rig.array<c64>(five), {.axes = {-1, 0, 2}});
    const Shape four{3, 4, 5, 4};
    rig.forward<c64>(rig.array<c64>(four), rig.array<c64>(four));
    const Shape sixteen{2, 1, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 1, 2, 2, 4};
    rig.forward<c64>(rig.array<c64>(sixteen), rig.array<c64>(sixteen), {.axes = {15, 1, 8}});
}

TEST_CASE("the Laplacian of a field with a halo is right, and leaves the halo alone") {
    const auto subject = each_engine();
    SKIP_UNLESS(subject.device.info().has_double, "double precision");
    const Queue& queue = subject.queue;
    constexpr Index n = 128;
    std::vector<std::vector<double>> factors(3);
    for (Index at = 0; at < n; ++at) {
        const auto angle = [&](Index mode) { return 2 * std::numbers::pi * static_cast<double>(mode * at % n) / n; };
        factors[0].push_back(std::sin(angle(3)));
        factors[1].push_back(std::cos(angle(2)));
        factors[2].push_back(std::sin(angle(1)));
    }

    Guarded memory(queue, 2 * 132 * 132 * 132 * sizeof(double));
    const auto field = memory.array<double>({2, 132, 132, 132})(1, Range{2, -2}, Range{2, -2}, Range{2, -2});
    memory.set(field, outer_product(factors));
    const auto plan = subject.plan<double>(field.shape());
    const Array<c128> spectrum(subject.device, plan.spectrum_shape());
    plan.forward(queue, field, spectrum);

    auto modes = to_vector(queue, spectrum);
    auto* mode = modes.data();
    const auto squared = [](Index k) { return std::min(k, n - k) * std::min(k, n - k); };
    for (Index x = 0; x < n; ++x) {
        for (Index y = 0; y < n; ++y) {
            const Index across = squared(x) + squared(y);
            for (Index z = 0; z <= n / 2; ++z) *mode++ *= static_cast<double>(-across - z * z);
        }
    }
    upload(queue, modes, spectrum);
    plan.inverse(queue, spectrum, field);

    // The rounding errors of the forward transform are multiplied by k^2 too, where the signal is by 14.
    constexpr double amplification = 3.0 * (n / 2.0) * (n / 2.0) / 14;
    for (double& value : factors[0]) value *= -14;
    CHECK(relative_error(memory.take(field), outer_product(factors)) <= amplification * error_bound<double>(n * n * n));
    memory.check_unchanged();
}

TEST_CASE("overlapping frames can be the input of a transform, but not its output") {
    const auto subject = each_engine();
    Rig rig(subject);
    const auto stream = rig.array<c64>({1024 + 39 * 256});
    const auto frames = stream.windows(0, 1024, 256);
    const auto spectra = rig.array<c64>({40, 1024});
    rig.forward<c64>(frames, spectra, {.axes = {1}});
    rig.forward<c64>(frames, spectra, {.axes = {1}, .overwrite_input = true});

    const Array<c64> writable_frames(stream.buffer(), frames.shape(), frames.strides(), frames.offset());
    const auto plan = subject.plan<c64>({40, 1024}, {.axes = {1}});
    CHECK_REFUSES(plan.inverse(subject.queue, spectra, writable_frames), InvalidArgument, "output", "overlap");
    rig.memory_of(stream.buffer()).check_unchanged();
}

TEST_CASE("the input may be a broadcast, along the batch or the transformed axis") {
    Rig rig(each_engine());
    const auto output = rig.array<c64>({40, 256});
    rig.forward<c64>(rig.array<c64>({256}).broadcast_to({40, 256}), output, {.axes = {1}});
    rig.forward<c64>(rig.array<c64>({40, 1}).broadcast_to({40, 256}), output, {.axes = {1}});
}

TEST_CASE("one field of an array of records can be transformed into another", "[oclgrind]") {
    struct Sample {
        c64 value;
        float weight;
        c64 spectrum;
    };
    Rig rig(each_engine());
    const auto records = rig.array<Sample>({256});
    rig.forward<c64>(records.field(&Sample::value), records.field(&Sample::spectrum));
}

TEST_CASE("arrays in pinned and managed memory are transformed too") {
    const auto subject = each_engine();
    SKIP_UNLESS(subject.device.supports(MemoryKind::pinned), "pinned memory");
    Rig rig(subject);
    const auto on_device = rig.array<c64>({256});
    for (const MemoryKind kind : {MemoryKind::pinned, MemoryKind::managed}) {
        SKIP_UNLESS(subject.device.supports(kind), "managed memory");
        CAPTURE(kind);
        const auto other = rig.array<c64>({512}, subject.device.pool(kind));
        CHECK(rig.forward<c64>(other[Range{1, 257}], on_device).output != fft::Route::staged);
        CHECK(rig.inverse<c64>(on_device, other[Range{1, 257}]).input != fft::Route::staged);
        rig.inverse<c64>(other[Range{.step = 2}], other[Range{.step = 2}]);
    }
}

}  // namespace lamina::test
