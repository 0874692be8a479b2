// The untyped core of transforms with a formula as their input, or a map on their output.
#pragma once

#include <concepts>
#include <type_traits>

#include <lamina/detail/fft.hpp>
#include <lamina/detail/function_ref.hpp>
#include <lamina/expressions/evaluation.hpp>

namespace lamina::detail {

// Gives the output's formula, in terms of the node that stands for the transform's result.
using NodeMap = FunctionRef<SharedNode(const SharedNode& bin)>;

// Each of these checks its arguments, and calls the map once.
void run_fused(const PlanState* plan, fft::Direction direction, const Queue& queue, const SharedNode& input,
               const TypedView& output, NodeMap map);
// `output` is the node of an array.
fft::Explanation explain_fused(const PlanState* plan, fft::Direction direction, const SharedNode& input,
                               const SharedNode& output, NodeMap map);
// The call's type is of single precision. It becomes double if the input or the output is.
void transform_fused(OneShot call, const Queue& queue, const SharedNode& input, const TypedView& output, NodeMap map,
                     const fft::Options& options);
[[noreturn]] void refuse_to_explain(fft::Direction direction);

struct NoMap {
    template <class Bin>
    Bin operator()(const Bin& bin) const {
        return bin;
    }
};

template <class T>
concept NotOptions = !std::convertible_to<T, fft::Options>;

// Any arguments but the arrays of the transform's own types, which have an overload of their own.
template <class Source, class T, class Input, class Output>
concept NeedsFormulas = Term<Source> && !(std::convertible_to<Source, In<Input>> && std::same_as<T, Output>);

// The same for a one-shot call, whose types are a real or a complex number of one precision.
template <class Source, class T, bool input_is_real, bool output_is_real, class Real>
concept NeedsFormulasIn = NeedsFormulas<Source, T, std::conditional_t<input_is_real, Real, std::complex<Real>>,
                                        std::conditional_t<output_is_real, Real, std::complex<Real>>>;
template <class Source, class T, bool input_is_real, bool output_is_real>
concept OneShotNeedsFormulas = NeedsFormulasIn<Source, T, input_is_real, output_is_real, float> &&
    NeedsFormulasIn<Source, T, input_is_real, output_is_real, double>;

template <NumberKind kind, class Source>
SharedNode input_node(const Source& in) {
    static_assert(kind == NumberKind::complex || domain_of<Source> != NumberKind::complex,
                  "a real transform needs a real input: take real(), abs() or abs2(), or use a complex transform");
    return node_of(in);
}

template <NumberKind kind, class Map, class T>
TypedView mapped_output(const Array<T>& out) {
    static_assert(std::invocable<Map&, Expression<kind>>,
                  "the map takes one formula and returns one, as in [](auto bin) { return abs2(bin); }");
    return output_for<std::remove_cvref_t<std::invoke_result_t<Map&, Expression<kind>>>>(out);
}

template <NumberKind kind, class Map>
auto node_map(Map& map) {
    return [&map](const SharedNode& bin) { return node_of(map(Access::make<Expression<kind>>(bin))); };
}

template <NumberKind input, NumberKind bin, class Source, class T, class Map>
void transform_formulas(const OneShot& call, const Queue& queue, const Source& in, const Array<T>& out, Map& map,
                        const fft::Options& options) {
    transform_fused(call, queue, input_node<input>(in), mapped_output<bin, Map>(out), node_map<bin>(map), options);
}

template <NumberKind kind>
void refuse_new_array() {
    static_assert(kind < NumberKind::boolean,
                  "a formula has no precision to give a new array: pass the output as well");
}

template <class T>
inline constexpr bool is_lamina_array = false;
template <class T>
inline constexpr bool is_lamina_array<Array<T>> = true;

}  // namespace lamina::detail
