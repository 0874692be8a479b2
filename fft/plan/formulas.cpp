// Checks a fused call's formulas as assign does, and lowers them.
#include "fft/plan/formulas.hpp"

#include <algorithm>
#include <map>

#include <lamina/errors.hpp>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/support/message.hpp"
#include "expressions/binding.hpp"
#include "expressions/evaluation.hpp"
#include "fft/plan/operands.hpp"
#include "fft/planner/fusion.hpp"

namespace lamina::detail {
namespace {

bool has_memory(const View& input) { return input.buffer && !has_no_elements(input); }

// The formula with one of its leaves replaced. Shared subtrees stay shared.
SharedNode substituted(const SharedNode& formula, const SharedNode& leaf, const SharedNode& replacement) {
    std::map<const Node*, SharedNode> made{{leaf.get(), replacement}};
    const auto is_ready = [&](const SharedNode& node) {
        return !node || !node->arguments[0] || made.contains(node.get());
    };
    const auto anew = [&](const SharedNode& node) {
        const auto found = made.find(node.get());
        return found != made.end() ? found->second : node;
    };
    for (std::vector<const Node*> path{formula.get()}; !is_ready(formula);) {
        const Node& node = *path.back();
        if (const auto argument = std::ranges::find_if_not(node.arguments, is_ready);
            argument != node.arguments.end()) {
            path.push_back(argument->get());
        } else if (!is_ready(node.real_form)) {
            path.push_back(node.real_form.get());
        } else {
            const auto copy = expressions::copy_of(node);
            std::ranges::transform(node.arguments, copy->arguments.begin(), anew);
            copy->real_form = anew(node.real_form);
            made.emplace(&node, copy);
            path.pop_back();
        }
    }
    return anew(formula);
}

void require_fit(std::string_view operation, std::string_view role, const SharedNode& formula, const Shape& target,
                 std::string_view target_name) {
    const Shape shape = expressions::checked_shape(operation, formula);
    if (expressions::broadcasts_to(shape, target)) return;
    fail<InvalidArgument>(operation, role, " has shape ", shape, ", which does not broadcast to ", target_name,
                          " shape ", target);
}

// As expressions::lower_for, but with no queue: it copies nothing, and leaves the report empty.
expressions::Lowered lowered_for(std::string_view operation, const SharedNode& formula, NumberType type,
                                 const Shape& shape, const DeviceState& device) {
    using expressions::Lane;
    using expressions::Role;
    const bool has_double = device.info().has_double;
    const std::size_t separate_inputs =
        device.abilities().compiler != nullptr ? expressions::separate_kernel_inputs : 0;
    expressions::Lowered lowered =
        expressions::lower(formula, type, {has_double ? Lane::f64 : Lane::f32, separate_inputs});
    for (std::size_t at = 0; at < lowered.inputs.size(); ++at) {
        View& input = lowered.inputs[at];
        const Role role = lowered.program.roles[at];
        if (role == Role::elements) require_array_on(operation, "an operand", input, device);
        if (role == Role::table) require_array_on(operation, "the array of take()", input, device);
        if (is_walked(role)) input.layout = broadcast(input.layout, shape);
    }
    if (!has_double && (lowered.program.uses(Lane::f64) || expressions::traits_of(type).lane == Lane::f64)) {
        fail<Unsupported>(operation, device.info().id, " has no double precision; use float arrays");
    }
    return lowered;
}

}  // namespace

CallFormulas::CallFormulas(const FusedCall& call, const planner::Specification& specification, DeviceState& device)
    : input_type_(
          number_type_of(specification.precision, specification.is_real && call.direction == fft::Direction::forward)),
      bin_type_(
          number_type_of(specification.precision, specification.is_real && call.direction != fft::Direction::forward)) {
    const std::string_view operation = call.operation;
    const View& output = call.output.view;
    const Shape& input_shape = specification.input_shape(call.direction);
    if (!call.input) refuse_empty_handle(operation, "Expression");
    const auto* array = std::get_if<TypedView>(&call.input->what);
    if (array != nullptr) require_array_on(operation, "the input", array->view, device);
    require_array_on(operation, "the output", output, device);
    planner::check_shapes(operation, specification, call.direction,
                          array != nullptr ? array->view.layout.shape : input_shape, output.layout.shape);
    require_writable(operation, "the output", output);
    require_fit(operation, "the input's expression", call.input, input_shape, "the input's");

    View result = output;
    result.layout.offset = expressions::stand_in_offset;
    // With no buffer, a bin that is used outside its map is refused as an empty handle.
    bin_ = array_node({{}, result.layout}, bin_type_);
    mapped_ = call.map(bin_);
    if (!mapped_) refuse_empty_handle(operation, "Expression");
    const SharedNode map = map_of(result);
    require_fit(operation, "the map's expression", map, output.layout.shape, "the output's");

    // Only explain() gets here with these, since it learns the direction as it runs.
    const auto is_complex = [](NumberType type) { return expressions::traits_of(type).domain == NumberKind::complex; };
    if (call.input->domain == NumberKind::complex && !is_complex(input_type_)) {
        fail<InvalidArgument>(operation, "a real transform needs a real input: take real(), abs() or abs2()");
    }
    if (map->domain == NumberKind::complex && !is_complex(call.output.type)) {
        fail<InvalidArgument>(operation, "a complex expression needs a complex output: take real(), abs() or abs2()");
    }

    load_ = lowered_for(operation, call.input, input_type_, input_shape, device);
    store_ = lowered_for(operation, map, call.output.type, output.layout.shape, device);
    if (array != nullptr && array->type == input_type_) plain_input_ = &array->view;
    is_output_plain_ = mapped_ == bin_ && call.output.type == bin_type_;
    const auto first = std::ranges::find_if(load_.inputs, has_memory);
    pool_ = scratch_pool(first == load_.inputs.end() ? output : *first, call.pool);
}

bool CallFormulas::has_awkward_table(const View& output) const {
    for (const expressions::Lowered* lowered : {&load_, &store_}) {
        for (std::size_t at = 0; at < lowered->inputs.size(); ++at) {
            if (lowered->program.roles[at] != expressions::Role::table) continue;
            const View& table = lowered->inputs[at];
            if (has_no_elements(table) || !is_device_visible(table) || may_overlap(table, output)) return true;
        }
    }
    return false;
}

bool CallFormulas::map_reads(const View& view) const {
    return std::ranges::any_of(store_.inputs, [&](const View& input) {
        return has_memory(input) && !is_bin(input) && may_overlap(input, view);
    });
}

SharedNode CallFormulas::map_of(const View& result) const {
    return substituted(mapped_, bin_, array_node(result, bin_type_));
}

}  // namespace lamina::detail
