// The one-shot calls, in both forms, and their cache.
#include "tests/support/fft/rig.hpp"

namespace lamina::test {

TEST_CASE("the one-shot calls write into an array, or return a new one") {
    const auto subject = each_engine();
    const Queue& queue = subject.queue;
    const fft::Options options = subject.options();
    const auto check_both = [&]<class T>(const Array<T>& returned, const std::vector<T>& want, const auto& write_into) {
        check_close(to_vector(queue, returned), want, returned.size());
        Guarded memory(queue, want.size() * sizeof(T));
        const auto output = memory.array<T>(returned.shape());
        write_into(output);
        check_close(memory.take(output), want, returned.size());
        memory.check_unchanged();
    };

    const auto row_values = random_values<c64>(256);
    const Array<const c64> row = to_device(queue, row_values);
    check_both(fft::fftn(queue, row, options), reference_forward(row_values, {256}),
               [&](const auto& output) { fft::fftn(queue, row, output, options); });
    check_both(fft::ifftn(queue, row, options), reference_inverse<c64>(row_values, {256}),
               [&](const auto& output) { fft::ifftn(queue, row, output, options); });

    const auto image_values = random_values<float>(12 * 16);
    const auto image = to_device(queue, image_values, {12, 16});
    check_both(fft::rfftn(queue, image, options), reference_forward(image_values, {12, 16}),
               [&](const auto& output) { fft::rfftn(queue, image, output, options); });
    const auto spectrum_values = random_values<c64>(12 * 9);
    const auto spectrum = to_device(queue, spectrum_values, {12, 9});
    check_both(fft::irfftn(queue, spectrum, 16, options), reference_inverse<float>(spectrum_values, {12, 16}),
               [&](const auto& output) { fft::irfftn(queue, spectrum, output, options); });
}

TEST_CASE("a returned array and the scratch come from the pool given, else from the input's") {
    const Device device = each_device();
    const Queue queue(device);
    const Pool own(device);
    const Pool given(device);
    const Array<c64> row(own, {356});
    fill(queue, row, c64{1});
    const auto input = row[Range{0, 256}];
    const auto overlapping = row[Range{100, 356}];

    const std::size_t used = own.stats().used_bytes;
    fft::fftn(queue, input, overlapping, {.pool = given});
    CHECK(given.stats().peak_used_bytes > 0);
    CHECK(own.stats().peak_used_bytes == used);
    fft::fftn(queue, input, overlapping);
    CHECK(own.stats().peak_used_bytes > used);

    CHECK(fft::fftn(queue, input).buffer().pool() == own);
    CHECK(fft::fftn(queue, input, {.pool = given}).buffer().pool() == given);
}

TEST_CASE("the cache of one-shot plans is bounded, and can be inspected and cleared") {
    const Device device = each_device();
    const Queue queue(device);
    const auto ones = to_device(queue, std::vector<c64>(8, 1), {8, 1});
    const auto transform = [&](Index rows) { return fft::fftn(queue, ones[Range{0, rows}], {.axes = {1}}); };
    const std::size_t capacity = fft::plan_cache_stats().capacity;
    fft::clear_plan_cache();
    fft::set_plan_cache_capacity(3);

    for (const Index rows : {1, 2, 3, 1, 4, 1, 2}) transform(rows);
    CHECK(fft::plan_cache_stats().plans == 3);
    CHECK(fft::plan_cache_stats().hits == 2);
    CHECK(fft::plan_cache_stats().misses == 5);

    fft::clear_plan_cache();
    CHECK(fft::plan_cache_stats().plans == 0);
    fft::set_plan_cache_capacity(0);
    CHECK(to_vector(queue, transform(2)) == std::vector<c64>(2, 1));
    CHECK(fft::plan_cache_stats().plans == 0);
    fft::set_plan_cache_capacity(capacity);
}

TEST_CASE("the cache can be cleared while a transform is in flight") {
    const auto subject = each_engine();
    const auto values = random_values<c64>(256);
    const auto spectrum = fft::fftn(subject.queue, to_device(subject.queue, values), subject.options());
    fft::clear_plan_cache();
    check_close(to_vector(subject.queue, spectrum), reference_forward(values, {256}), 256);
}

}  // namespace lamina::test
