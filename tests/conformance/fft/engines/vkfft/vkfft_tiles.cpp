// Layouts at the seams between the tiles that the VkFFT engine cuts a transform into.
#include "tests/support/fft/random_transforms.hpp"
#include "tests/support/fft/rig.hpp"

namespace lamina::test {

TEST_CASE("rows that are left over from their groups are transformed and scaled", "[oclgrind][gpu-like]") {
    Rig rig(each_engine());
    const auto rows = rig.array<c64>({523, 18})(all, Range{1, 17});
    CHECK(stages_nothing(rig.forward<c64>(rows, rows, {.axes = {1}, .norm = fft::Norm::ortho})));
}

TEST_CASE("an image large enough for its real rows to be paired is right both ways", "[gpu-like]") {
    Rig(each_engine()).both_ways<float>({130, 64});
}

TEST_CASE("there may be more frames than a launch has blocks along one axis") {
    Rig rig(each_engine());
    const auto frames = rig.array<c64>({70015}).windows(0, 16);
    rig.forward<c64>(frames, rig.array<c64>(frames.shape()), {.axes = {1}});
}

TEST_CASE("there may be more columns than a tile holds") {
    Rig rig(each_engine());
    CHECK(stages_nothing(rig.forward<c64>(rig.array<c64>({3, 69633}), rig.array<c64>({3, 69633}), {.axes = {0}})));
}

TEST_CASE("a batch may have five axes that do not merge, in either direction", "[oclgrind][gpu-like]") {
    Rig rig(each_engine());
    const Range first_two{0, 2};
    const auto input =
        rig.array<c64>({2, 3, 3, 3, 3, 16})(Range{.step = -1}, first_two, Range{.step = -2}, first_two, first_two);
    const auto explanation = rig.forward<c64>(input, rig.array<c64>(input.shape()), {.axes = {5}});
    if (explanation.engine == fft::Engine::vkfft) CHECK(stages_nothing(explanation));
}

TEST_CASE("random transforms on either side of each limit of a tile give FFTW's answer", "[.long]") {
    check_random_transforms(each_engine(), {40,
                                            {2,    3,    16,   17,   30,   64,   77,   129,  256,  263,  600,   1024,
                                             1031, 1536, 2048, 2104, 3072, 4096, 4374, 6144, 8192, 8422, 16384, 20000},
                                            3,
                                            300'000});
}

}  // namespace lamina::test
