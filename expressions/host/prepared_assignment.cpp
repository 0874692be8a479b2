// Noting what lowering a formula depended on, and checking that alone when the formula comes again.
#include "expressions/host/prepared_assignment.hpp"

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

}  // namespace

bool PreparedAssignment::suits(const Pass& pass, const Shape& shape) {
    const auto& steps = pass.program.instructions;
    const auto is_derived = [](const Instruction& step) {
        return step.kind == Instruction::Kind::scalar && step.number == Instruction::no_number;
    };
    return element_count(shape) <= 2 * work_for_a_thread / (std::ssize(steps) + 1) &&
           std::ranges::none_of(steps, is_derived);
}

PreparedAssignment::PreparedAssignment(const TypedView& out, const Outline& formula, const Sources& sources, Pass pass)
    : signatures_(formula.signatures().begin(), formula.signatures().end()),
      output_type_(out.type),
      output_(out.view.layout),
      pass_(std::move(pass)),
      blocks_(block_program_of(pass_)),
      code_(machine_code_for(pass_, blocks_)),
      worker_(pass_, blocks_, code_ ? code_->loop : nullptr),
      addresses_(pass_.tiling.shifts.size()),
      is_one_tile_(pass_.tiling.tile_count() == 1) {
    const auto nodes = formula.nodes();
    const auto first_mention = [&](const Node* node) {
        return static_cast<std::size_t>(std::ranges::find(nodes, node) - nodes.begin());
    };
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        const auto& what = nodes[at]->what;
        if (const auto* array = std::get_if<TypedView>(&what)) {
            note_array(out, *array, at, sources);
        } else if (const auto* positions = std::get_if<Node::Positions>(&what)) {
            counters_.push_back({at, KnownLayout(positions->layout)});
        } else if (!nodes[at]->arguments[0] && first_mention(nodes[at]) != at) {
            twins_.push_back({first_mention(nodes[at]), at});
        }
    }
    for (const BlockProgram::Constant& constant : blocks_.constants) {
        const Instruction& step = pass_.program.instructions[constant.value];
        if (step.kind != Instruction::Kind::scalar) continue;
        const Sources::Number& number = sources.numbers[step.number];
        scalars_.push_back({constant.value, step.lane, first_mention(number.node), number.part});
    }
}

void PreparedAssignment::note_array(const TypedView& out, const TypedView& array, std::size_t node,
                                    const Sources& sources) {
    const auto source = std::ranges::find_if(sources.inputs, [&](const Node* input) {
        const auto* other = std::get_if<TypedView>(&input->what);
        return other != nullptr && other->type == array.type && other->view == array.view;
    });
    const auto operand = static_cast<std::size_t>(source - sources.inputs.begin()) + 1;
    View on_output{out.view.buffer, broadcast(array.view.layout, out.view.layout.shape)};
    on_output.layout.offset = out.view.layout.offset;
    mentions_.push_back({.node = node,
                         .operand = operand,
                         .is_first = std::ranges::count(mentions_, operand, &Mention::operand) == 0,
                         .may_be_in_place = array.type == out.type && same_elements(on_output, out.view),
                         .layout = KnownLayout(array.view.layout)});
}

std::size_t PreparedAssignment::bytes() const {
    constexpr std::size_t bytes_for_a_step =
        sizeof(Instruction) + sizeof(BlockCall) + sizeof(Scalar) + 2 * sizeof(Strip);
    return sizeof(*this) + (mentions_.size() + counters_.size()) * sizeof(Mention) +
           pass_.program.instructions.size() * bytes_for_a_step + blocks_.bytes + (code_ ? code_->bytes() : 0);
}

bool PreparedAssignment::try_run(const DeviceState& host, const View& out, NumberType type, const Outline& formula) {
    if (type != output_type_ || !output_.matches(out.layout) ||
        !std::ranges::equal(formula.signatures(), signatures_) || !bind_arrays(host, out, formula.nodes()) ||
        !bind_numbers(formula.nodes()))
        return false;
    run();
    return true;
}

bool PreparedAssignment::bind_arrays(const DeviceState& host, const View& out, std::span<const Node* const> nodes) {
    addresses_[0] = address_on(host, out);
    if (addresses_[0] == nullptr || is_read_only(out)) return false;
    for (const Mention& mention : mentions_) {
        const View& view = std::get<TypedView>(nodes[mention.node]->what).view;
        std::byte* address = mention.layout.matches(view.layout) ? address_on(host, view) : nullptr;
        if (address == nullptr || (!mention.is_first && address != addresses_[mention.operand])) return false;
        const Index distance = bytes_between(addresses_[0], address);
        const bool is_in_place = mention.may_be_in_place && distance == 0;
        if (!is_in_place && !output_.is_clear_of(mention.layout, distance) && may_overlap(view, out)) return false;
        addresses_[mention.operand] = address;
    }
    return std::ranges::all_of(counters_, [&](const Counter& counter) {
        return counter.layout.matches(std::get<Node::Positions>(nodes[counter.node]->what).layout);
    });
}

bool PreparedAssignment::bind_numbers(std::span<const Node* const> nodes) {
    for (const Twins& twins : twins_) {
        if (bits_of_number(*nodes[twins.first]) != bits_of_number(*nodes[twins.second])) return false;
    }
    for (const Scalar& scalar : scalars_)
        worker_.set_constant(scalar.value, word_of(*nodes[scalar.node], scalar.part, scalar.lane));
    worker_.derive_constants();
    return true;
}

void PreparedAssignment::run() {
    if (is_one_tile_) return worker_.assign_only_tile(pass_.tiling, addresses_);
    for_each_tile(pass_.tiling, addresses_, 1, [&](const HostTile& tile) { worker_.run(tile); });
}

}  // namespace lamina::detail::expressions
