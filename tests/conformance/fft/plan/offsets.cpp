// Transforms of slices, wherever in an allocation they start.
#include <cmath>

#include "tests/support/fft/rig.hpp"

namespace lamina::test {

TEST_CASE("a real transform of a slice of a pooled 3 x 256^3 array equals that of a copy, and stages nothing") {
    const auto subject = each_engine();
    SKIP_UNLESS(subject.device.info().has_double, "double precision");
    const Queue& queue = subject.queue;
    constexpr Index n = 256;
    const Pool pool(subject.device);
    const auto plan = subject.plan<double>({n, n, n}, {.allow_staging = false});
    REQUIRE(plan.spectrum_shape() == Shape{n, n, 129});

    // An outer product, so that its spectrum is the outer product of three that the oracle gives quickly.
    const std::vector factors{random_values<double>(n, 1), random_values<double>(n, 2), random_values<double>(n, 3)};
    const auto whole_spectrum = [&](const std::vector<double>& factor) {
        return reference_forward<c128>({factor.begin(), factor.end()}, {n});
    };
    const auto signal = outer_product<double>({factors[0], factors[1], factors[2]});
    const auto want = outer_product<c128>(
        {whole_spectrum(factors[0]), whole_spectrum(factors[1]), reference_forward<double>(factors[2], {n})});

    const Array<double> fields(pool, {3, n, n, n});
    fill(queue, fields, std::nan(""));
    upload(queue, signal, fields[1]);
    Guarded memory(queue, want.size() * sizeof(c128), pool);
    const auto spectrum = memory.array<c128>(plan.spectrum_shape());
    CHECK(stages_nothing(plan.explain(fft::Direction::forward, fields[1], spectrum)));
    plan.forward(queue, fields[1], spectrum);

    const auto got = memory.take(spectrum);
    check_close(got, want, n * n * n);
    memory.check_unchanged();
    CHECK(relative_error(to_vector(queue, fields[1]), signal) == 0);

    plan.forward(queue, to_device(queue, signal, {n, n, n}), spectrum);
    CHECK(relative_error(to_vector(queue, spectrum), got) == 0);
}

TEST_CASE("every pair of slices of one array can be input and output", "[oclgrind][gpu-like]") {
    Rig rig(each_engine());
    const auto slices = rig.array<c64>({3, 24, 20});
    for (Index from = 0; from < 3; ++from) {
        for (Index to = 0; to < 3; ++to) {
            CAPTURE(from, to);
            CHECK(stages_nothing(rig.forward<c64>(slices[from], slices[to])));
        }
    }
}

TEST_CASE("a transform is in place when both views start at the same byte, whatever their handles") {
    const auto subject = each_engine();
    const auto values = random_values<c64>(24 * 20);
    Guarded memory(subject.queue, 3 * values.size() * sizeof(c64));
    const auto slice = memory.array<c64>({3, 24, 20})[1];
    const Array<c64> same_bytes(memory.buffer().view(slice.offset() - 8).view(8), {24, 20});
    memory.set(slice, values);

    subject.plan<c64>({24, 20}, {.allow_staging = false}).forward(subject.queue, same_bytes, slice);
    check_close(memory.take(slice), reference_forward(values, {24, 20}), 24 * 20);
    memory.check_unchanged();
}

TEST_CASE("a row may start 1, 3 or 17 elements into an allocation", "[oclgrind][gpu-like]") {
    Rig rig(each_engine());
    const auto input = rig.array<c64>({300});
    const auto output = rig.array<c64>({300});
    for (const Index from : {1, 3, 17}) {
        for (const Index to : {0, 1, 3, 17}) {
            CAPTURE(from, to);
            CHECK(stages_nothing(rig.forward<c64>(input[Range{from, from + 256}], output[Range{to, to + 256}])));
        }
    }
}

TEST_CASE("a complex array may start half an element off its natural alignment", "[oclgrind]") {
    Rig rig(each_engine());
    const auto aligned = rig.array<c64>({256});
    const auto shifted = rig.allocate(257 * sizeof(c64)).array<c64>({256}, {}, sizeof(float));
    CHECK(rig.forward<c64>(shifted, aligned).output != fft::Route::staged);
    CHECK(rig.forward<c64>(aligned, shifted).input != fft::Route::staged);
    rig.forward<c64>(shifted, shifted);
}

TEST_CASE("a real slice may start on an odd element", "[gpu-like]") {
    const auto subject = each_engine();
    SKIP_UNLESS(subject.device.info().has_double, "double precision");
    Rig rig(subject);
    const auto slice = rig.array<double>({2, 35, 35, 35})[1];
    const auto spectrum = rig.array<c128>({35, 35, 18});
    rig.forward<double>(slice, spectrum, {}, std::vector<double>(42875, 1));

    std::vector<c128> want(35 * 35 * 18);
    want[0] = 42875;
    check_close(to_vector(subject.queue, spectrum), want, 42875);
}

TEST_CASE("a view of a view of a view is transformed at the summed offset, after its parents are gone", "[oclgrind]") {
    const auto subject = each_engine();
    const auto values = random_values<c64>(400);
    Array<c64> view;
    {
        const Pool pool(subject.device);
        const Array<c64> whole(pool, {400});
        upload(subject.queue, values, whole);
        view = Array<c64>(whole.buffer().view(5 * sizeof(c64)).view(16 * sizeof(c64)), {300})[Range{7, 263}];
    }
    Guarded memory(subject.queue, 256 * sizeof(c64));
    const auto spectrum = memory.array<c64>({256});
    subject.plan<c64>({256}, {.allow_staging = false}).forward(subject.queue, view, spectrum);

    check_close(memory.take(spectrum), reference_forward<c64>({&values[28], &values[28 + 256]}, {256}), 256);
    memory.check_unchanged();
}

TEST_CASE("a small slice may start over 4 GiB into its allocation", "[.large]") {
    const auto subject = each_engine();
    constexpr Index far = (Index{1} << 32) / Index{sizeof(c64)} + 3;
    Array<c64> whole;
    try {
        whole = Array<c64>(Pool(subject.device), {far + 1024});
    } catch (const OutOfMemory&) {
        SKIP_UNLESS(whole, "an allocation of over 4 GiB");
    }

    // An offset cut to 32 bits would land in the first window.
    const auto values = random_values<c64>(1024);
    const auto near_window = whole[Range{3, 3 + 1024}];
    const auto far_window = whole[Range{far}];
    fill(subject.queue, near_window, c64{7});
    upload(subject.queue, values, far_window);
    subject.plan<c64>({256}, {.allow_staging = false})
        .forward(subject.queue, far_window[Range{0, 256}], far_window[Range{500, 756}]);

    auto got = to_vector(subject.queue, far_window);
    check_close<c64>({&got[500], &got[756]}, reference_forward<c64>({&values[0], &values[256]}, {256}), 256);
    std::copy(&values[500], &values[756], &got[500]);
    CHECK(relative_error(got, values) == 0);
    CHECK(relative_error(to_vector(subject.queue, near_window), std::vector<c64>(1024, 7)) == 0);
}

}  // namespace lamina::test
