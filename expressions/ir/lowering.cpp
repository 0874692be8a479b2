// A walk over the tree that hands each node its precision and writes its formula.
#include "expressions/ir/lowering.hpp"

#include <algorithm>
#include <map>

#include "expressions/ir/formulas.hpp"

namespace lamina::detail::expressions {
namespace {

// For a comparison of a u64, read as an i64, with a signed number: from 2^63 up it is the greater.
void rank_above_signed(Value& unsigned_side, Value& signed_side) {
    const Value zero = unsigned_side.literal(0);
    const Value is_huge = unsigned_side < zero;
    signed_side = select(is_huge, zero, signed_side);
    unsigned_side = select(is_huge, zero.literal(1), unsigned_side);
}

class Lowering {
public:
    explicit Lowering(const LoweringOptions& options) : options_(options) {
        program_.instructions.reserve(usual_instructions);
    }

    Lowered run(const SharedNode& expression, NumberType result_type) && {
        const Parts result = cast(expression, result_type);
        program_.result_type = result_type;
        program_.results = {result.real.position};
        if (result.imaginary) program_.results.push_back(result.imaginary->position);
        return {pruned(std::move(program_)), std::move(views_)};
    }

private:
    static constexpr std::size_t usual_instructions = 32;

    // `precision` is used only if the node's own is open.
    Parts visit(const SharedNode& node, Lane precision) {
        if (is_floating(node->lane)) precision = node->lane;
        if (node->domain < NumberKind::real) precision = options_.open_precision;
        const std::pair key(node.get(), precision);
        if (const auto known = written_.find(key); known != written_.end()) return known->second;
        const Parts parts =
            std::visit([&](const auto& what) { return this->write(*node, what, precision); }, node->what);
        written_.emplace(key, parts);
        return parts;
    }

    Parts cast(const SharedNode& node, NumberType type) {
        if (const auto* number = std::get_if<Node::Floating>(&node->what); number && is_half(type)) {
            // As the nearest float, it would be rounded twice.
            const Node::Floating odd{{rounded_to_odd(number->value.real()), rounded_to_odd(number->value.imag())}};
            return cast_to(type, write(*node, odd, Lane::f32));
        }
        const Lane lane = traits_of(type).lane;
        return cast_to(type, visit(node, is_floating(lane) ? lane : options_.open_precision));
    }

    Parts write(const Node& /*node*/, const TypedView& array, Lane /*precision*/) {
        for (std::size_t input = 0; views_.size() >= options_.separate_inputs && input < views_.size(); ++input) {
            if (program_.inputs[input] == array.type && views_[input] == array.view) return loaded_[input];
        }
        const NumberTraits& traits = traits_of(array.type);
        const auto load = [&](int part) {
            const auto input = static_cast<int>(views_.size());
            return append(program_,
                          {.kind = Instruction::Kind::load, .lane = traits.lane, .input = input, .part = part});
        };
        Parts parts{load(0)};
        if (traits.domain == NumberKind::complex) parts.imaginary = load(1);
        if (traits.domain == NumberKind::boolean) parts = cast_to(NumberType::boolean, parts);
        program_.inputs.push_back(array.type);
        views_.push_back(array.view);
        loaded_.push_back(parts);
        return parts;
    }

    Parts write(const Node& node, const Node::Integer& integer, Lane /*precision*/) {
        return {scalar(word_in(node.lane, integer.bits))};
    }

    Parts write(const Node& node, const Node::Floating& floating, Lane precision) {
        Parts parts{scalar(word_in(precision, floating.value.real()))};
        if (node.domain == NumberKind::complex) parts.imaginary = scalar(word_in(precision, floating.value.imag()));
        return parts;
    }

    Parts write(const Node& node, const Node::Cast& to, Lane /*precision*/) {
        return as_stored(to.type, cast(node.arguments[0], to.type));
    }

    Parts write(const Node& node, Operation operation, Lane precision) {
        const auto arity = std::count_if(node.arguments.begin(), node.arguments.end(),
                                         [](const SharedNode& argument) { return argument != nullptr; });
        const auto nodes = std::span(node.arguments).first(arity);
        NumberKind domain = NumberKind::boolean;
        for (const SharedNode& argument : nodes) domain = std::max(domain, argument->domain);
        Lane lane = common_lane(node);
        if (std::max(domain, node.domain) >= NumberKind::real && !is_floating(lane)) lane = precision;

        std::array<Parts, 3> arguments;
        for (std::size_t index = 0; index < nodes.size(); ++index) {
            const Parts argument = visit(nodes[index], lane);
            arguments[index] = operation == Operation::where && index == 0 ? argument : in_lane(lane, argument);
        }
        if (operation == Operation::pow && domain < NumberKind::real) {
            return {whole_power(arguments[0].real, arguments[1].real)};
        }
        const bool chooses = operation == Operation::minimum || operation == Operation::maximum;
        const bool mixes_signs =
            lane == Lane::i64 && (nodes.front()->lane == Lane::u64 || nodes.back()->lane == Lane::u64);
        if (mixes_signs && (chooses || node.domain == NumberKind::boolean)) {
            const std::size_t side = nodes.front()->lane == Lane::u64 ? 0 : 1;
            const Value unsigned_side = arguments[side].real;
            const Value signed_side = arguments[1 - side].real;
            rank_above_signed(arguments[side].real, arguments[1 - side].real);
            if (chooses) {
                const Value is_less = arguments[side].real < arguments[1 - side].real;
                return {in_lane(node.lane, select(operation == Operation::minimum ? is_less : !is_less, unsigned_side,
                                                  signed_side))};
            }
        }
        Parts result = formula_of(operation, std::span(arguments).first(arity));
        if (node.domain == NumberKind::complex) result.imaginary = result.imaginary_or_zero();
        return result;
    }

    Value scalar(Word word) { return append_word(program_, Instruction::Kind::scalar, word); }

    LoweringOptions options_;
    Program program_;
    std::vector<View> views_;
    std::vector<Parts> loaded_;
    std::map<std::pair<const Node*, Lane>, Parts> written_;
};

}  // namespace

Lowered lower(const SharedNode& expression, NumberType result_type, const LoweringOptions& options) {
    return Lowering(options).run(expression, result_type);
}

}  // namespace lamina::detail::expressions
