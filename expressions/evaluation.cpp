// assign and the reductions: checks, the overlap rule, and the passes that do the work.
#include <algorithm>

#include <lamina/detail/transfer.hpp>

#include "core/elementwise/kernel_builder.hpp"
#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/message.hpp"
#include "expressions/ir/lowering.hpp"
#include "expressions/pass.hpp"
#include "expressions/staging.hpp"

namespace lamina::detail {
namespace expressions {
namespace {

// Enough for any expression written by hand, and few enough to leave a long one room among a kernel's arguments.
constexpr std::size_t separate_kernel_inputs = 32;

bool broadcasts_to(const Shape& shape, const Shape& target) {
    for (Index axis = -1; axis >= -static_cast<Index>(shape.size()); --axis) {
        const bool is_shared = -axis <= static_cast<Index>(target.size());
        if (!is_shared || (shape[axis] != 1 && shape[axis] != target[axis])) return false;
    }
    return true;
}

// One call of assign or of a reduction.
class Evaluation {
public:
    Evaluation(std::string_view operation, const Queue& queue, const TypedView& out)
        : operation_(operation), queue_(queue), out_(out), device_(state_of(queue, operation).device()) {
        require_on_device(operation, "the output", out.view, queue.device());
        require_writable(operation, "the output", out.view);
    }

    void assign(const SharedNode& expression) const {
        const Shape& shape = out_.view.layout.shape;
        if (const Shape given = checked_shape(operation_, expression); !broadcasts_to(given, shape)) {
            fail<InvalidArgument>(operation_, "the expression has shape ", given,
                                  ", which does not broadcast to the output's shape ", shape);
        }
        Lowered lowered = lower_for(expression, out_.type, shape);
        if (has_no_elements(out_.view)) return;

        const View target =
            is_device_visible(out_.view) && protect_inputs(lowered) ? out_.view : scratch_like(out_.type);
        std::vector<View> operands = operands_of(target, std::move(lowered.inputs));
        Tiling tiling = map_tiling(simplified(nest_of(layouts_of(operands))), processor());
        run({std::move(lowered.program), std::nullopt, std::move(tiling)}, operands);
        if (target != out_.view) copy_view(queue_, target, out_.view);
    }

    void reduce(Reduction reduction, const SharedNode& expression) const {
        const Shape shape = reduced_shape(expression);
        const NumberType type = accumulator_type(reduction, *expression);
        Lowered lowered = lower_for(expression, type, shape);
        if (has_no_elements(out_.view)) return;
        if (element_count(shape) == 0) {
            if (reduction == Reduction::sum) return clear_view(queue_, out_.view);
            fail<InvalidArgument>(operation_, "the expression has shape ", shape,
                                  ", so there is nothing to choose from");
        }

        const bool is_direct = type == out_.type && is_device_visible(out_.view) &&
                               std::none_of(lowered.inputs.begin(), lowered.inputs.end(),
                                            [&](const View& input) { return may_overlap(input, out_.view); });
        const View results = is_direct ? out_.view : scratch_like(type);
        reduce_in_passes(reduction, std::move(lowered), {results.buffer, broadcast(results.layout, shape)});
        if (type != out_.type) {
            assign(array_node(results, type));
        } else if (!is_direct) {
            copy_view(queue_, results, out_.view);
        }
    }

private:
    bool runs_kernels() const { return device_.abilities().compiler != nullptr; }
    Processor processor() const { return processor_of(device_); }
    Lane open_precision() const { return device_.info().has_double ? Lane::f64 : Lane::f32; }

    // With the inputs checked, and broadcast to `shape`.
    Lowered lower_for(const SharedNode& expression, NumberType type, const Shape& shape) const {
        Lowered lowered = lower(expression, type, {open_precision(), runs_kernels() ? separate_kernel_inputs : 0});
        for (View& input : lowered.inputs) {
            require_on_device(operation_, "an operand", input, queue_.device());
            input.layout = broadcast(input.layout, shape);
        }
        if (!device_.info().has_double && (lowered.program.uses(Lane::f64) || traits_of(out_.type).lane == Lane::f64)) {
            fail<Unsupported>(operation_, device_.info().id, " has no double precision; use float arrays");
        }
        return lowered;
    }

    // The shape that the reduction runs over. A scalar has no axes of its own, and takes the output's.
    Shape reduced_shape(const SharedNode& expression) const {
        const Shape shape = checked_shape(operation_, expression);
        const Shape& kept = out_.view.layout.shape;
        if (!expression->has_array) return kept;
        if (shape.size() != kept.size() || !broadcasts_to(kept, shape)) {
            fail<InvalidArgument>(operation_, "the output has shape ", kept, " and the expression ", shape,
                                  "; the output needs the same rank, and on each axis the same extent or 1");
        }
        Index count = 1;
        for (const Index extent : shape) {
            const auto product = checked_product(count, extent);
            if (!product) fail<InvalidArgument>(operation_, "the shape ", shape, " has too many elements to count");
            count = *product;
        }
        return shape;
    }

    NumberType accumulator_type(Reduction reduction, const Node& expression) const {
        if (expression.domain < NumberKind::real) {
            return type_of(reduction == Reduction::sum ? std::max(expression.lane, Lane::i64) : expression.lane);
        }
        Lane lane = std::max(expression.lane, traits_of(out_.type).lane);
        if (!is_floating(lane)) lane = open_precision();
        return expression.domain == NumberKind::complex ? complex_type_of(lane) : type_of(lane);
    }

    View scratch(const Shape& shape, NumberType type) const {
        return allocate_view(scratch_pool(out_.view), shape, {size_of(type), traits_of(type).part_size});
    }
    View scratch_like(NumberType type) const { return scratch(out_.view.layout.shape, type); }

    // Replaces the inputs that writing the output would spoil with copies. False, with nothing done, if a copy of the
    // output is the smaller.
    bool protect_inputs(Lowered& lowered) const {
        std::vector<View*> at_risk;
        Index elements = 0;
        for (std::size_t index = 0; index < lowered.inputs.size(); ++index) {
            View& input = lowered.inputs[index];
            // A compiler may move a store before a load of another type, so only equal types work in place.
            const bool is_in_place = lowered.program.inputs[index] == out_.type && same_elements(input, out_.view);
            if (is_in_place || !may_overlap(input, out_.view)) continue;
            at_risk.push_back(&input);
            elements += element_count(without_repeats(input.layout).shape);
        }
        if (elements > element_count(out_.view.layout.shape)) return false;
        for (View* input : at_risk) *input = snapshot(queue_, *input, scratch_pool(out_.view));
        return true;
    }

    std::vector<View> operands_of(const View& target, std::vector<View> inputs) const {
        for (View& input : inputs) {
            if (!is_device_visible(input)) input = snapshot(queue_, input, scratch_pool(out_.view));
        }
        inputs.insert(inputs.begin(), target);
        return inputs;
    }

    static std::vector<Layout> layouts_of(const std::vector<View>& operands) {
        std::vector<Layout> layouts;
        layouts.reserve(operands.size());
        for (const View& operand : operands) layouts.push_back(operand.layout);
        return layouts;
    }

    // `target` is broadcast along the axes to reduce.
    void reduce_in_passes(Reduction reduction, Lowered lowered, const View& target) const {
        const NumberType type = lowered.program.result_type;
        std::vector<View> operands = operands_of(target, std::move(lowered.inputs));
        ReductionPass plan = reduction_pass(layouts_of(operands), processor(), group_for(lowered.program, true));
        const bool is_last = plan.partial_shape.empty();
        if (!is_last) operands[0] = scratch(plan.partial_shape, type);
        run({std::move(lowered.program), reduction, std::move(plan.tiling)}, operands);
        if (is_last) return;
        reduce_in_passes(reduction, lower(array_node(operands[0], type), type, {}), {target.buffer, plan.next_output});
    }

    void run(Pass pass, std::span<const View> operands) const {
        if (runs_kernels()) return run_as_kernel(queue_, pass, operands);
        run_on_host(queue_, std::move(pass), operands);
    }

    std::string_view operation_;
    const Queue& queue_;
    const TypedView& out_;
    DeviceState& device_;
};

}  // namespace
}  // namespace expressions

void assign_view(const Queue& queue, const TypedView& out, const SharedNode& expression) {
    expressions::Evaluation("assign", queue, out).assign(expression);
}

void reduce_view(const Queue& queue, Reduction reduction, const TypedView& out, const SharedNode& expression) {
    constexpr std::array<std::string_view, 3> names{"sum", "min", "max"};
    expressions::Evaluation(names[static_cast<std::size_t>(reduction)], queue, out).reduce(reduction, expression);
}

}  // namespace lamina::detail
