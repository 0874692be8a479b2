// Noting what lowering a formula depended on, and checking that alone when the formula comes again.
#include "expressions/repeats/assignment_pattern.hpp"

#include <algorithm>
#include <bit>

#include "core/memory/views.hpp"

namespace lamina::detail::expressions {
namespace {

// Bit for bit, so that 0 and -0 differ and a NaN equals itself.
std::array<std::uint64_t, 2> bits_of_number(const Node& number) {
    if (const auto* integer = std::get_if<Node::Integer>(&number.what)) return {integer->bits, 0};
    const std::complex<double> value = std::get<Node::Floating>(number.what).value;
    return {std::bit_cast<std::uint64_t>(value.real()), std::bit_cast<std::uint64_t>(value.imag())};
}

// The input that lowering made for this node, or else the first of an equal view.
std::size_t input_of(const Node& node, const Sources& sources) {
    const auto& array = std::get<TypedView>(node.what);
    const auto is_equal_view = [&](const Node* input) {
        const auto* other = std::get_if<TypedView>(&input->what);
        return other != nullptr && other->type == array.type && other->view == array.view;
    };
    auto source = std::ranges::find(sources.inputs, &node);
    if (source == sources.inputs.end()) source = std::ranges::find_if(sources.inputs, is_equal_view);
    return source - sources.inputs.begin();
}

}  // namespace

AssignmentPattern::AssignmentPattern(const TypedView& out, const Outline& formula, const Sources& sources,
                                     const Program& program)
    : signatures_(formula.signatures().begin(), formula.signatures().end()),
      output_type_(out.type),
      output_(out.view.layout),
      positions_(program.inputs.size() + 1) {
    const auto nodes = formula.nodes();
    const auto first_mention = [&](const Node* node) {
        return static_cast<std::size_t>(std::ranges::find(nodes, node) - nodes.begin());
    };
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        const Node& node = *nodes[at];
        if (std::holds_alternative<TypedView>(node.what)) {
            note_array(out, node, at, sources);
        } else if (const auto* positions = std::get_if<Node::Positions>(&node.what)) {
            counters_.push_back({at, KnownLayout(positions->layout)});
        } else if (!node.arguments[0] && first_mention(&node) != at) {
            twins_.push_back({first_mention(&node), at});
        }
    }
    for (int value = 0; value < std::ssize(program.instructions); ++value) {
        const Instruction& step = program.instructions[value];
        if (step.kind != Instruction::Kind::scalar) continue;
        const Sources::Number& number = sources.numbers[step.number];
        scalars_.push_back({value, step.lane, first_mention(number.node), number.part});
    }
}

void AssignmentPattern::note_array(const TypedView& out, const Node& node, std::size_t at, const Sources& sources) {
    const auto& array = std::get<TypedView>(node.what);
    const std::size_t operand = input_of(node, sources) + 1;
    View on_output{out.view.buffer, broadcast(array.view.layout, out.view.layout.shape)};
    on_output.layout.offset = out.view.layout.offset;
    mentions_.push_back({.node = at,
                         .operand = operand,
                         .is_first = std::ranges::count(mentions_, operand, &Mention::operand) == 0,
                         .may_be_in_place = array.type == out.type && same_elements(on_output, out.view),
                         .layout = KnownLayout(array.view.layout)});
}

std::size_t AssignmentPattern::bytes() const {
    return (mentions_.size() + counters_.size()) * sizeof(Mention) + signatures_.size() * 2 * sizeof(Scalar);
}

bool AssignmentPattern::matches(const DeviceState& device, const View& out, NumberType type, const Outline& formula) {
    if (type != output_type_ || !output_.matches(out.layout) || !std::ranges::equal(formula.signatures(), signatures_))
        return false;
    const auto nodes = formula.nodes();
    for (const Counter& counter : counters_) {
        if (!counter.layout.matches(std::get<Node::Positions>(nodes[counter.node]->what).layout)) return false;
    }
    for (const Twins& twins : twins_) {
        if (bits_of_number(*nodes[twins.first]) != bits_of_number(*nodes[twins.second])) return false;
    }
    return matches_arrays(device, out, nodes);
}

bool AssignmentPattern::matches_arrays(const DeviceState& device, const View& out, std::span<const Node* const> nodes) {
    if (!is_within_reach_of(device, out) || is_read_only(out)) return false;
    const backend::Position target = positions_[0] = position_of(out);
    for (const Mention& mention : mentions_) {
        const View& view = std::get<TypedView>(nodes[mention.node]->what).view;
        if (!mention.layout.matches(view.layout) || !is_within_reach_of(device, view)) return false;
        const backend::Position source = position_of(view);
        if (!mention.is_first && source != positions_[mention.operand]) return false;
        positions_[mention.operand] = source;

        const auto distance = static_cast<Index>(source.byte - target.byte);
        const bool is_in_place = mention.may_be_in_place && source == target;
        const bool is_apart = source.space != target.space || output_.is_clear_of(mention.layout, distance);
        if (!is_in_place && !is_apart && may_overlap(view, out)) return false;
    }
    return true;
}

}  // namespace lamina::detail::expressions
