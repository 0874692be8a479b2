// What the toolbox's operations share: the Fourier transform at their heart, and the size of their blocks.
#pragma once

#include <lamina/detail/expression.hpp>

#include "fft/plan/plan.hpp"

namespace lamina::detail::toolbox {

constexpr Precision precision_of(SignalType type) {
    return type == SignalType::f32 || type == SignalType::c64 ? Precision::f32 : Precision::f64;
}
constexpr SignalType real_type(Precision precision) {
    return precision == Precision::f32 ? SignalType::f32 : SignalType::f64;
}
constexpr SignalType complex_type(Precision precision) {
    return precision == Precision::f32 ? SignalType::c64 : SignalType::c128;
}
constexpr ElementType element_of(SignalType type) {
    const Index real = real_bytes(precision_of(type));
    return {is_complex_signal(type) ? 2 * real : real, real};
}
constexpr NumberType number_of(SignalType type) {
    if (is_complex_signal(type)) return type == SignalType::c64 ? NumberType::c64 : NumberType::c128;
    return type == SignalType::f32 ? NumberType::f32 : NumberType::f64;
}

// Whether a transform may destroy what it reads, as it may the toolbox's own scratch.
enum class Input { kept, spent };

// An unscaled transform, whose errors bear the name of the operation that it serves.
class Fourier {
public:
    // Throws Unsupported if the device lacks the precision or the engine.
    Fourier(std::string_view operation, DeviceState& device, SignalType type, const Shape& signal_shape,
            const Axes& axes, fft::Engine engine, Input input);

    const Shape& signal_shape() const { return plan_.specification().signal_shape; }
    const Shape& spectrum_shape() const { return plan_.specification().spectrum_shape; }

    std::size_t bytes() const { return plan_.bytes(); }
    // Whether lamina's CPU engine runs it.
    bool is_on_cpu() const { return is_on_cpu_; }

    void run(std::string_view operation, const Queue& queue, fft::Direction direction, const View& input,
             const View& output, const Pool& pool) const;
    // From a formula, and through a map to an output of the transform's own type.
    void run(std::string_view operation, const Queue& queue, fft::Direction direction, const SharedNode& input,
             const View& output, NodeMap map, const Pool& pool) const;

private:
    PlanState plan_;
    bool is_on_cpu_;
};

// An array as a term of an expression.
inline SharedNode term_of(const View& view, SignalType type) { return array_node(view, number_of(type)); }
SharedNode product_of(const SharedNode& left, const SharedNode& right, SignalType result);

// How much data to take through all the steps of an operation before going on to the next.
Index block_bytes(const DeviceState& device);

// The length of the fewest, most equal blocks of at most `most` that cover `count`. It is at least 1.
Index balanced_block(Index count, Index most);

// Such a length, for `count` items of that size in blocks of block_bytes().
Index block_length(const DeviceState& device, Index count, Index item_bytes);

// The state behind a plan's handle, which is null if that is empty.
template <class State>
const State& checked_plan(const State* plan, std::string_view operation) {
    if (plan == nullptr) refuse_empty_handle(operation, "plan");
    return *plan;
}

void require_shape(std::string_view operation, std::string_view role, const Shape& shape, const Shape& expected);

// Throws InvalidArgument unless the queue and both arrays are on the device, the arrays have these shapes, and the
// output can be written.
void require_call(std::string_view operation, const DeviceState& device, const Queue& queue, const View& input,
                  const Shape& input_shape, const View& output, const Shape& output_shape);

}  // namespace lamina::detail::toolbox
