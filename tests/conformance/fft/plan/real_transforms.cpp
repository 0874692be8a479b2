// Real transforms, and inputs that overlap their outputs.
#include "tests/support/fft/rig.hpp"

namespace lamina::test {

TEST_CASE("an inverse real transform keeps its input, unless told that it may overwrite it", "[oclgrind][gpu-like]") {
    Rig rig(each_engine());
    for (const auto& [signal_shape, spectrum_shape] :
         {std::pair{Shape{12, 16}, Shape{12, 9}}, std::pair{Shape{3, 12, 16}, Shape{3, 12, 9}}}) {
        const auto spectrum = rig.array<c64>(spectrum_shape);
        const auto signal = rig.array<float>(signal_shape);
        CHECK(stages_nothing(rig.inverse<float>(spectrum, signal)));
        CHECK(stages_nothing(rig.inverse<float>(spectrum, signal, {.overwrite_input = true})));
    }
}

TEST_CASE("an inverse real transform ignores the imaginary parts that NumPy ignores") {
    const auto subject = each_engine();
    Rig rig(subject);
    const auto signal = rig.array<float>({8});
    rig.inverse<float>(rig.array<c64>({5}), signal, {}, {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}});
    check_close(to_vector(subject.queue, signal),
                {0, -1.20710678F, 0.5F, -0.20710678F, 0, 0.20710678F, -0.5F, 1.20710678F}, 8);
}

TEST_CASE("what one row holds in its ignored parts does not leak into another", "[oclgrind]") {
    Rig rig(each_engine());
    const auto spectra = rig.array<c64>({6, 5});
    rig.inverse<float>(spectra, rig.array<float>({6, 8}), {.axes = {1}});
    rig.inverse<float>(spectra, rig.array<float>({6, 9}), {.axes = {1}});
}

TEST_CASE("a real transform runs in place on padded rows, and back, with nothing staged", "[oclgrind][gpu-like]") {
    Rig rig(each_engine());
    const auto padded = rig.array<float>({64, 66});
    const auto signal = padded(all, Range{0, 64});
    const auto spectrum = padded.as<c64>();
    REQUIRE(spectrum.shape() == Shape{64, 33});
    CHECK(stages_nothing(rig.forward<float>(signal, spectrum)));
    CHECK(stages_nothing(rig.inverse<float>(spectrum, signal)));
    CHECK(stages_nothing(rig.inverse<float>(spectrum, signal, {.overwrite_input = true})));
}

TEST_CASE("real transforms of odd length are right both ways", "[gpu-like]") {
    Rig rig(each_engine());
    for (const Index length : {35, 2187, 19683}) rig.both_ways<float>({length});
}

TEST_CASE("the output's shape tells a length of 2k from 2k + 1") {
    const auto subject = each_engine();
    const auto values = random_values<c64>(5);
    const auto spectrum = to_device(subject.queue, values);
    for (const Index length : {8, 9}) {
        Guarded memory(subject.queue, 9 * sizeof(float));
        const auto signal = memory.array<float>({length});
        fft::irfftn(subject.queue, spectrum, signal, subject.options());
        check_close(memory.take(signal), reference_inverse<float>(values, {length}), length);
        memory.check_unchanged();
    }
}

TEST_CASE("a real transform halves the last axis listed, which need not be the fastest") {
    const auto subject = each_engine();
    CHECK(subject.plan<float>({16, 12}, {.axes = {1, 0}}).spectrum_shape() == Shape{9, 12});
    CHECK(subject.plan<float>({16, 12}, {.axes = {0}}).spectrum_shape() == Shape{9, 12});
    CHECK(subject.plan<c64>({16, 12}, {.axes = {0}}).spectrum_shape() == Shape{16, 12});
    Rig rig(subject);
    rig.both_ways<float>({16, 12}, {.axes = {1, 0}});
    rig.both_ways<float>({16, 12}, {.axes = {0}});

    const auto signal = rig.array<float>({12, 16}).transpose();
    CHECK(stages_nothing(rig.forward<float>(signal, rig.array<c64>({12, 9}).transpose(), {.axes = {1, 0}})));
}

TEST_CASE("a partial overlap gives the result of copying the input first", "[oclgrind]") {
    Rig rig(each_engine());
    const auto x = rig.array<c64>({356});
    for (const auto& explanation : {rig.forward<c64>(x[Range{0, 256}], x[Range{100, 356}]),
                                    rig.forward<c64>(x[Range{100, 356}], x[Range{0, 256}])}) {
        CHECK((explanation.input == fft::Route::staged) != (explanation.output == fft::Route::staged));
        check_mentions(explanation.reason, {"the input and the output overlap"});
    }
}

TEST_CASE("real rows without padding may share their first byte with their spectra") {
    Rig rig(each_engine());
    const Guarded& memory = rig.allocate(12 * 9 * sizeof(c64));
    rig.forward<float>(memory.array<float>({12, 16}), memory.array<c64>({12, 9}));
    rig.inverse<float>(memory.array<c64>({12, 9}), memory.array<float>({12, 16}));
}

TEST_CASE("interleaved views are disjoint", "[oclgrind]") {
    Rig rig(each_engine());
    const auto x = rig.array<c64>({512});
    const auto explanation = rig.forward<c64>(x[Range{0, {}, 2}], x[Range{1, {}, 2}]);
    CHECK(explanation.reason.find("the input and the output overlap") == std::string::npos);

    const auto rows = rig.array<c64>({80, 256});
    CHECK(stages_nothing(rig.forward<c64>(rows[Range{0, {}, 2}], rows[Range{1, {}, 2}], {.axes = {1}})));
}

}  // namespace lamina::test
