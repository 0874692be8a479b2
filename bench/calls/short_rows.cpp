// Reductions along short rows beside those along rows of 512, over as many elements.
#include <stdexcept>

#include "bench/support/comparison.hpp"

namespace lamina::bench {
namespace {

constexpr Index reduced_elements = 8'000'000;

// Each row is 0, 1, 2 and so on.
template <class Result, class Reduce>
std::function<void()> along_rows(const Queue& queue, Index length, Reduce reduce, Result expected) {
    const Array<float> terms(queue.device(), {reduced_elements / length, length});
    const Array<Result> results(queue.device(), {reduced_elements / length, 1});
    assign(queue, terms, arange(length));
    const auto work = [=] {
        reduce(queue, results, terms);
        queue.finish();
    };
    work();
    if (to_vector(queue, results) != std::vector(results.size(), expected)) throw std::runtime_error("a wrong result");
    return work;
}

// `expected` gives the result for a length.
template <class Reduce, class Expected>
bool compare_rows(const std::string& name, std::initializer_list<Index> lengths, Reduce reduce, Expected expected) {
    for (const Index length : lengths) {
        const auto prepare = [=](const Device& device) {
            const Queue queue(device);
            return Contestants{along_rows(queue, length, reduce, expected(length)),
                               along_rows(queue, 512, reduce, expected(512))};
        };
        compare({"short rows/" + name + " of 8 million f32, rows of " + std::to_string(length), "rows of 512", 2.5,
                 prepare, 0.3});
    }
    return true;
}

const bool short_rows_added =
    compare_rows(
        "sum", {2, 3, 4, 7, 8, 11, 12, 16, 22, 32, 33, 48, 63, 64}, [](const auto&... arguments) { sum(arguments...); },
        [](Index length) { return static_cast<float>(length * (length - 1)) / 2; }) &&
    compare_rows(
        "max", {2, 12, 22, 64}, [](const auto&... arguments) { max(arguments...); },
        [](Index length) { return static_cast<float>(length - 1); }) &&
    compare_rows(
        "mean", {2, 12, 22, 64}, [](const auto&... arguments) { mean(arguments...); },
        [](Index length) { return static_cast<float>(length - 1) / 2; }) &&
    compare_rows(
        "argmax", {2, 12, 22, 64}, [](const auto&... arguments) { argmax(arguments...); },
        [](Index length) { return length - 1; });

}  // namespace
}  // namespace lamina::bench
