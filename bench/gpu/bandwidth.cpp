// Expressions beside a plain copy that reads and writes as many bytes in all.
#include <algorithm>
#include <random>

#include "bench/gpu/sizes.hpp"
#include "bench/support/device_comparison.hpp"

namespace lamina::bench {
namespace {

// 0.85 of the copy's bandwidth.
constexpr double bandwidth_target = 1 / 0.85;

// Every row holds the same random values, which the host keeps to work out the right answer.
template <class T>
struct Operand {
    Operand(const Queue& queue, const Shape& shape, Index row_gap, unsigned seed)
        : row(shape[2]),
          array(Array<T>(queue.device(), {shape[0], shape[1], shape[2] + row_gap})(all, all, Range{0, shape[2]})) {
        std::mt19937 random(seed);
        std::uniform_real_distribution<float> uniform(-1, 1);
        for (T& value : row) {
            value = uniform(random);
            if constexpr (!std::floating_point<T>) value.imag(uniform(random));
        }
        copy(queue, to_device(queue, row).broadcast_to(shape), array);
    }

    std::vector<T> row;
    Array<T> array;
};

// `formula` takes two numbers or two arrays, of which it reads the first `operands_read`.
template <class T, class Formula>
DeviceContestants formula_against_copy(const Device& device, Formula formula, Index operands_read, Index row_gap) {
    const Queue queue(device);
    const Shape shape = shape_for(device, {{512, 256, 4096 / sizeof(T)}, {4, 8, 4096 / sizeof(T)}}, sizeof(T));
    const Operand<T> a(queue, shape, row_gap, 1);
    const Operand<T> b(queue, shape, row_gap, 2);
    const Operand<T> out(queue, shape, row_gap, 3);
    const auto ours = [queue, formula, a = a.array, b = b.array, out = out.array] {
        assign(queue, out, formula(a, b));
    };

    ours();
    std::vector<T> expected(a.row.size());
    std::ranges::transform(a.row, b.row, expected.begin(), formula);
    const Array<float> error(device, {1, 1, 1});
    max(queue, error, abs(out.array - to_device(queue, expected)));
    if (!(to_vector(queue, error)[0] < 1e-6F)) throw Error("lamina gave a wrong answer");

    // A copy moves each of its bytes twice.
    const Operand<T> source(queue, {shape[0] * (operands_read + 1) / 2, shape[1], shape[2]}, 0, 4);
    const Array<T> target(device, source.array.shape());
    const auto plain_copy = [queue, source = source.array, target] { copy(queue, source, target); };
    return {queue, shape, {"lamina", ours}, {{"a plain copy", plain_copy}}};
}

template <class T, class Formula>
bool add_formula(const std::string& work, Formula formula, Index operands_read, Index row_gap = 0) {
    return compare_on_device({"gpu/" + work, bandwidth_target, [=](const Device& device) {
                                  return formula_against_copy<T>(device, formula, operands_read, row_gap);
                              }});
}

constexpr auto multiply = [](const auto& a, const auto& b) { return a * b; };
constexpr auto scale_and_shift = [](const auto& a, const auto& /*unread*/) { return 2.0F * a + 1.0F; };

const bool formulas_added = add_formula<std::complex<float>>("headline/c64 a * b", multiply, 2) &&
                            add_formula<float>("headline/f32 2 * a + 1", scale_and_shift, 1) &&
                            add_formula<float>("more/f32 a * b", multiply, 2) &&
                            add_formula<float>("more/f32 a * b, on pitched rows", multiply, 2, 16);

}  // namespace
}  // namespace lamina::bench
