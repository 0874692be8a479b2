// Every length, in both precisions, real and complex; and the four norms.
#include "tests/support/fft/rig.hpp"

namespace lamina::test {
namespace {

// Forward in one precision and back in the other, for each kind. A kernel's direction and its precision are
// independent choices, and the other half of the combinations runs under the label long.
void check_length(const Shape& shape, bool single_goes_forward = true) {
    const auto subject = each_engine();
    Rig rig(subject);
    const auto check = [&]<class Signal>(Signal, bool is_forward) {
        SKIP_UNLESS(subject.has_precision_of<Signal>(), "double precision");
        const auto signal = rig.array<Signal>(shape);
        const auto spectrum = rig.array<fft::Spectrum<Signal>>(subject.plan<Signal>(shape).spectrum_shape());
        if (is_forward || !subject.compiles_kernels()) rig.forward<Signal>(signal, spectrum);
        if (!is_forward || !subject.compiles_kernels()) rig.inverse<Signal>(spectrum, signal);
    };
    check(c64{}, single_goes_forward);
    check(c128{}, !single_goes_forward);
    check(float{}, !single_goes_forward);
    check(double{}, single_goes_forward);
}

}  // namespace

TEST_CASE("a length of 1 is right", "[oclgrind]") {
    Rig rig(each_engine());
    rig.both_ways<c64>({1});
    rig.both_ways<float>({1});
    rig.both_ways<float>({3, 1, 1}, {.axes = {1, 2}});
    rig.both_ways<c64>({1, 256, 1});
    rig.both_ways<float>({256, 1});
    const auto row = rig.array<c64>({5, 1});
    CHECK(stages_nothing(rig.forward<c64>(row, row, {.axes = {1}})));
}

TEST_CASE("a length of 1 is right in double precision too") { check_length({1}); }
TEST_CASE("a length of 149 is right") { check_length({149}); }
TEST_CASE("a length of 2104 is right", "[gpu-like]") { check_length({2104}); }
TEST_CASE("a length of 6110 is right") { check_length({6110}); }
TEST_CASE("a length of 65537 is right") { check_length({65537}); }
TEST_CASE("a length of 2^20 is right") { check_length({1 << 20}); }
TEST_CASE("lengths of 263 x 263 are right") { check_length({263, 263}); }

TEST_CASE("each of those lengths is right in the other direction", "[.long]") {
    check_length(GENERATE(Shape{149}, Shape{2104}, Shape{6110}, Shape{65537}, Shape{1 << 20}, Shape{263, 263}), false);
}

TEST_CASE("each norm scales each direction as NumPy's does") {
    const auto subject = each_engine();
    Rig rig(subject);
    const std::vector<c64> ones(256, 1);
    const auto input = rig.array<c64>({256});
    const auto output = rig.array<c64>({256});
    struct Sums {
        fft::Norm norm;
        float forward;
        float inverse;
    };
    for (const Sums want : {Sums{fft::Norm::backward, 256, 1}, Sums{fft::Norm::ortho, 16, 16},
                            Sums{fft::Norm::forward, 1, 256}, Sums{fft::Norm::none, 256, 256}}) {
        rig.forward<c64>(input, output, {.norm = want.norm}, ones);
        check_close(to_vector(subject.queue, output[0]), {want.forward}, 256);
        rig.inverse<c64>(input, output, {.norm = want.norm}, ones);
        check_close(to_vector(subject.queue, output[0]), {want.inverse}, 256);
    }
    rig.both_ways<float>({12, 16}, {.norm = fft::Norm::ortho});
}

TEST_CASE("an empty batch does nothing") {
    const auto subject = each_engine();
    Guarded memory(subject.queue, 1024);
    const auto plan = subject.plan<float>({0, 16}, {.axes = {1}, .allow_staging = false});
    const auto signal = memory.array<float>({0, 16});
    const auto spectrum = memory.array<c64>(plan.spectrum_shape());
    plan.forward(subject.queue, signal, spectrum);
    plan.inverse(subject.queue, spectrum, signal);
    memory.check_unchanged();

    CHECK(plan.explain(fft::Direction::forward, signal, spectrum).scratch_bytes == 0);
    const Array<float> without_memory(subject.device, {0, 16});
    CHECK(fft::rfftn(subject.queue, without_memory, subject.options({.axes = {1}})).shape() == Shape{0, 9});
}

}  // namespace lamina::test
