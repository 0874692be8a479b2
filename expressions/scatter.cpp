// scatter_add: one pass over the indices and the values, which adds into a dense array.
#include <algorithm>

#include <lamina/detail/out_of_memory.hpp>
#include <lamina/detail/transfer.hpp>

#include "core/memory/views.hpp"
#include "core/support/threads.hpp"
#include "expressions/evaluation.hpp"
#include "expressions/staging.hpp"

namespace lamina::detail {
namespace expressions {
namespace {

// The type that adds as `type` does, and that devices can add atomically. Signed sums wrap round as unsigned ones do.
NumberType adding_type(NumberType type) {
    const NumberTraits& traits = traits_of(type);
    if (traits.domain == NumberKind::complex) return complex_type_of(traits.lane);
    if (traits.domain == NumberKind::real) return type_of(traits.lane);
    return traits.part_size == 8 ? NumberType::i64 : NumberType::i32;
}

// Each thread of a CPU adds into a copy of its own, which must be cleared and summed. So it needs many terms.
int copies_for(Index terms, Index extent) {
    constexpr Index terms_for_a_thread = 1 << 15;
    constexpr Index terms_for_an_element = 4;
    const Index worthwhile = terms / std::max(terms_for_a_thread, terms_for_an_element * extent);
    return static_cast<int>(std::clamp<Index>(worthwhile, 1, thread_count()));
}

}  // namespace

void Evaluation::scatter_add(const SharedNode& index, const SharedNode& values) const {
    const Shape shape =
        broadcast_shapes(operation_, checked_shape(operation_, index), checked_shape(operation_, values));
    require_countable(shape);
    const Index extent = element_count(out_.view.layout.shape);
    const NumberType type = adding_type(out_.type);
    const SharedNode terms = is_floating(traits_of(type).lane) ? values : cast_node(values, out_.type);
    Lowered formula = lowered(terms, type, shape, target_node(index, extent));
    if (element_count(shape) == 0) return;
    // Every index is bad, and the pass only reports one.
    if (extent == 0) return scatter_into({scratch({1}, type), type}, std::move(formula), shape);

    if (size_of(type) == size_of(out_.type) && is_contiguous(out_.view.layout) && is_device_visible(out_.view)) {
        for (std::size_t input = 0; input < formula.inputs.size(); ++input) {
            View& view = formula.inputs[input];
            if (overlaps_output(formula, input)) view = snapshot(queue_, view, scratch_pool(out_.view));
        }
        return scatter_into({out_.view, type}, std::move(formula), shape);
    }
    const TypedView dense{scratch(out_.view.layout.shape, type), type};
    Evaluation(operation_, queue_, dense).assign_array(out_);
    scatter_into(dense, std::move(formula), shape);
    assign_array(dense);
}

void Evaluation::scatter_into(const TypedView& target, Lowered lowered, const Shape& shape) const {
    // Atomic additions are many times slower than plain ones on a CPU, so one that OpenCL drives runs the host's loops.
    const bool is_on_host = device_.abilities().host_execution != nullptr && processor() == Processor::cpu;
    const Index extent = element_count(target.view.layout.shape);
    const int copies = is_on_host ? copies_for(element_count(shape), extent) : 1;
    const View sums = copies == 1 ? target.view : scratch({copies, extent}, target.type);
    if (copies > 1) clear_view(queue_, sums);

    const Operands operands = operands_of(sums, standing_still(sums.layout, shape), lowered);
    Pass pass{std::move(lowered.program), std::nullopt, map_tiling(simplified(nest_of(operands.walks)), processor()),
              Scatter{copies, extent * size_of(target.type)}};
    is_on_host ? run_on_host(queue_, std::move(pass), operands.views) : run_as_kernel(queue_, pass, operands.views);

    if (copies == 1) return;
    const TypedView totals{scratch({1, extent}, target.type), target.type};
    Evaluation(operation_, queue_, totals).reduce(Reduction::sum, array_node(sums, target.type));
    const View added{totals.view.buffer, reshaped(totals.view.layout, target.view.layout.shape)};
    Evaluation(operation_, queue_, target)
        .assign(operation_node(Operation::add, traits_of(target.type).domain,
                               {array_node(target.view, target.type), array_node(added, target.type)}));
}

}  // namespace expressions

void scatter_add_view(const Queue& queue, const TypedView& out, const SharedNode& index, const SharedNode& values) try {
    expressions::Evaluation("scatter_add", queue, out).scatter_add(index, values);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("scatter_add");
}

}  // namespace lamina::detail
