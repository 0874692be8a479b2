// Which problems cuFFT is given, and with what arguments.
#include "fft/engines/cufft/layout.hpp"
#include "tests/support/catch.hpp"

using namespace lamina::detail;
using cufft::Embedding;

namespace {

void check_declined(const Problem& problem, std::string_view reason) {
    lamina::test::check_mentions(cufft::obstacle_to(problem).value_or("taken"), {reason});
}

}  // namespace

TEST_CASE("the interior of a batch of padded planes is one cuFFT plan") {
    // f64 (2, 8, 12)[:, :6, :10] into packed c128 (2, 6, 6).
    const Problem problem{.kind = TransformKind::real_to_complex,
                          .precision = Precision::f64,
                          .axes = {{6, 96, 96}, {10, 8, 16}},
                          .batch = {{2, 768, 576}}};
    REQUIRE_FALSE(cufft::obstacle_to(problem));
    const cufft::AdvancedLayout layout = cufft::advanced_layout(problem);
    CHECK(layout.lengths == std::vector<long long>{6, 10});
    CHECK(layout.input == Embedding{{6, 12}, 1, 96});
    CHECK(layout.output == Embedding{{6, 6}, 1, 36});
    CHECK(layout.batch == 2);
}

TEST_CASE("columns are a batch whose distance is one") {
    const Problem problem{.axes = {{4096, 8224, 8192}}, .batch = {{1024, 8, 8}}};
    REQUIRE_FALSE(cufft::obstacle_to(problem));
    CHECK(cufft::advanced_layout(problem).input == Embedding{{4096}, 1028, 1});
}

TEST_CASE("a single real row in place is described with its padding") {
    const Problem problem{.kind = TransformKind::real_to_complex, .axes = {{64, 4, 8}}, .batch = {}, .in_place = true};
    CHECK(cufft::advanced_layout(problem).input == Embedding{{66}, 1, 66});
    CHECK(cufft::advanced_layout(problem).output == Embedding{{33}, 1, 33});
}

TEST_CASE("cuFFT declines what its layout cannot describe") {
    check_declined({.axes = {{2, 64, 64}, {2, 32, 32}, {2, 16, 16}, {2, 8, 8}}, .batch = {}}, "three axes");
    check_declined({.axes = {{2, 8, 8}}, .batch = {{2, 800, 32}, {2, 80, 16}}}, "one batch stride");
    check_declined({.axes = {{8, -8, 8}}, .batch = {}}, "stride of the input");
    check_declined({.axes = {{8, 8, 20}}, .batch = {}}, "stride of the output");
    check_declined({.axes = {{8, 8, 8}}, .batch = {{3, 0, 64}}}, "stride of the input");
    check_declined({.axes = {{4, 8, 32}, {4, 32, 8}}, .batch = {}}, "do not nest");
    check_declined({.axes = {{4, 72, 32}, {4, 16, 8}}, .batch = {}}, "do not nest");
    check_declined({.axes = {{19, 8, 8}}, .batch = {{1 << 28, 152, 152}}}, "above 17");
    CHECK_FALSE(cufft::obstacle_to({.axes = {{17, 8, 8}}, .batch = {{1 << 28, 136, 136}}}));
}

TEST_CASE("cuFFT declines real data at an odd element") {
    check_declined(
        {.kind = TransformKind::real_to_complex, .axes = {{8, 4, 8}}, .batch = {}, .input_is_complex_aligned = false},
        "the input does not start");
}

TEST_CASE("cuFFT takes a complex-to-real transform only if it may destroy all that the input spans") {
    Problem problem{.kind = TransformKind::complex_to_real, .axes = {{8, 8, 4}}, .batch = {{3, 40, 32}}};
    check_declined(problem, "destroys its input");
    problem.may_overwrite_input = true;
    CHECK_FALSE(cufft::obstacle_to(problem));
    problem.batch[0].input_stride = 48;
    check_declined(problem, "gaps");
}
