// Decides which arrays of a fused call stay where they lie, and which may hold the data between passes.
#include "fft/plan/fused_operands.hpp"

#include <algorithm>
#include <cmath>

#include <lamina/detail/transfer.hpp>

#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "expressions/staging.hpp"
#include "fft/planner/reduce.hpp"

namespace lamina::detail {
namespace {

// `skipped` is an axis that does not count.
bool have_same_steps(const Layout& first, const Layout& second, Index skipped = -1) {
    for (Index axis = 0; axis < rank_of(first); ++axis) {
        if (axis != skipped && step_along(first, axis) != step_along(second, axis)) return false;
    }
    return true;
}

// Whether each element of one view shares bytes with the same element of the other alone.
bool lies_element_on_element(const View& first, const View& second) {
    if (!have_same_steps(first.layout, second.layout)) return false;
    if (position_of(first).space != position_of(second).space) return false;
    const Index shift = address_of(first) - address_of(second);
    Layout both = second.layout;
    both.element_size = std::max(shift + first.layout.element_size, both.element_size) - std::min<Index>(shift, 0);
    return !may_overlap_itself(both);
}

bool is_aligned(const Layout& layout, Index address, Index alignment) {
    for (Index axis = 0; axis < rank_of(layout); ++axis) address |= step_along(layout, axis);
    return address % alignment == 0;
}

// The layout that expressions::snapshot gives.
Layout snapshot_layout(const Layout& layout) {
    Layout packed = expressions::without_repeats(layout);
    Index bytes = packed.element_size;
    for (Index axis = rank_of(packed); axis-- > 0; bytes *= packed.shape[axis]) packed.strides[axis] = bytes;
    return broadcast(packed, layout.shape);
}

std::size_t packed_bytes(const Layout& layout) {
    return static_cast<std::size_t>(element_count(expressions::without_repeats(layout).shape) * layout.element_size);
}

}  // namespace

FusedOperands::FusedOperands(const FusedCall& call, const CallFormulas& formulas,
                             const planner::Specification& specification)
    : output_(call.output.view), halved_axis_(specification.is_real ? specification.axes[-1] : -1) {
    const Shape& shape = specification.signal_shape;
    for (Index axis = 0; axis < std::ssize(shape); ++axis) {
        if (shape[axis] > 1) order_.push_back(axis);
    }
    std::sort(order_.begin(), order_.end(), [&](Index left, Index right) {
        return std::abs(output_.layout.strides[left]) > std::abs(output_.layout.strides[right]);
    });
    for (const Index axis : order_) {
        if (axis != halved_axis_ && std::ranges::count(specification.axes, axis) > 0) {
            problem_.axes.push_back(std::ssize(problem_.shape));
        }
        problem_.shape.push_back(shape[axis]);
    }
    if (specification.is_real) problem_.axes.push_back(std::ranges::find(order_, halved_axis_) - order_.begin());
    problem_.kind = planner::kind_of(specification, call.direction);
    problem_.precision = specification.precision;
    problem_.direction = call.direction;
    problem_.scale = planner::scale_of(specification, call.direction);

    add(output_, call.output.type);
    problem_.load = add_formula(formulas.load(), Side::input);
    problem_.store = add_formula(formulas.store(), Side::output);
    if (formulas.plain_input() != nullptr) problem_.load.plain_array = problem_.load.operands[1];
    if (formulas.is_output_plain()) problem_.store.plain_array = 0;
    offer_output_work(formulas);
    if (problem_.is_real(Side::output) && problem_.axes.size() > 1) {
        offer_input_work(formulas, specification.overwrite_input);
    }
}

FusedArray FusedOperands::array_of(const Layout& layout, Index address, NumberType type) const {
    FusedArray array{type, {}, is_aligned(layout, address, expressions::size_of(type))};
    for (const Index axis : order_) array.strides.push_back(layout.strides[axis]);
    return array;
}

int FusedOperands::add(const View& view, NumberType type) {
    problem_.arrays.push_back(array_of(view.layout, address_of(view), type));
    views_.push_back(view);
    return static_cast<int>(views_.size()) - 1;
}

int FusedOperands::add_indexing(const View& view, NumberType type, expressions::Role role) {
    FusedArray& array = problem_.arrays.emplace_back(FusedArray{type, {}, false, role});
    for (const Index axis : order_) array.strides.push_back(is_walked(role) ? view.layout.strides[axis] : 0);
    views_.push_back(view);
    return static_cast<int>(views_.size()) - 1;
}

int FusedOperands::add_copy(const View& view, NumberType type, Side side, std::string_view because) {
    copied_.push_back(add(view, type));
    problem_.arrays.back() = array_of(snapshot_layout(view.layout), 0, type);
    staged_because_[side == Side::input ? 0 : 1] = because;
    return copied_.back();
}

Formula FusedOperands::add_formula(const expressions::Lowered& lowered, Side side) {
    Formula formula{lowered.program, {side == Side::input ? Formula::passing : 0}};
    const auto place = [&](const View& input, NumberType type, expressions::Role role) {
        if (role != expressions::Role::elements) return add_indexing(input, type, role);
        if (CallFormulas::is_bin(input)) return Formula::passing;
        if (!is_device_visible(input)) {
            return add_copy(input, type, side, "only transfers reach that kind of memory on this device");
        }
        if (!may_overlap(input, output_)) return add(input, type);
        if (side == Side::input ? !lies_in_place(input, type) : !lies_element_on_element(input, output_)) {
            return add_copy(input, type, side, "it lies on the output, but not in place");
        }
        problem_.in_place = problem_.in_place || side == Side::input;
        return add(input, type);
    };
    for (std::size_t input = 0; input < lowered.inputs.size(); ++input) {
        formula.operands.push_back(
            place(lowered.inputs[input], lowered.program.inputs[input], lowered.program.roles[input]));
    }
    return formula;
}

bool FusedOperands::lies_in_place(const View& input, NumberType type) const {
    const bool starts_together = position_of(input) == position_of(output_);
    if (halved_axis_ < 0) {
        // An engine may transform an array of its own type where it lies, which needs both to start together.
        return (starts_together || type != problem_.type_of(Side::input)) && lies_element_on_element(input, output_);
    }
    const auto has_dense_rows = [&](const View& view, Side side) {
        const Index bytes = expressions::size_of(problem_.type_of(side));
        return view.layout.element_size == bytes && view.layout.strides[halved_axis_] == bytes;
    };
    return starts_together && have_same_steps(input.layout, output_.layout, halved_axis_) &&
           has_dense_rows(input, Side::input) && has_dense_rows(output_, Side::output) &&
           !may_overlap_itself(input.layout);
}

// Each element of the output can hold one of the transform's own, unless it is narrower or the map still needs it.
void FusedOperands::offer_output_work(const CallFormulas& formulas) {
    const NumberType type = formulas.bin_type();
    if (output_.layout.element_size < expressions::size_of(type)) return;
    if (!is_aligned(output_.layout, address_of(output_), real_bytes(problem_.precision))) return;
    for (const int array : std::span(problem_.store.operands).subspan(1)) {
        const bool is_read = array != Formula::passing && std::ranges::count(copied_, array) == 0;
        if (is_read && views_[array].buffer && may_overlap(views_[array], output_)) return;
    }
    problem_.output_work = problem_.arrays[0].type == type ? 0 : add(output_, type);
}

// A real output has no room for the spectrum. As in a transform with no formulas, an input that is in place serves,
// and so does one that may be overwritten.
void FusedOperands::offer_input_work(const CallFormulas& formulas, bool may_overwrite) {
    const auto inputs = std::span(problem_.load.operands).subspan(1);
    for (const int array : inputs) {
        const View& view = views_[array];
        if (problem_.arrays[array].role != expressions::Role::elements) continue;
        if (problem_.arrays[array].type != formulas.input_type() || std::ranges::count(copied_, array) > 0) continue;
        const bool is_in_place = may_overlap(view, output_);
        if (!is_in_place && !(may_overwrite && formulas.plain_input() != nullptr)) continue;
        const auto would_be_spoilt = [&](int other) {
            if (!views_[other].buffer || !may_overlap(views_[other], view)) return false;
            return problem_.arrays[other].role == expressions::Role::table ||
                   !lies_element_on_element(views_[other], view);
        };
        if (may_overlap_itself(view.layout) || formulas.map_reads(view) ||
            std::ranges::any_of(inputs, would_be_spoilt)) {
            continue;
        }
        problem_.input_work = array;
        if (may_overwrite) return;
        const Index row_bytes = output_.layout.shape[halved_axis_] * output_.layout.element_size;
        Layout& ends = row_ends_.emplace(view).layout;
        ends.element_size = ends.shape[halved_axis_] * ends.element_size - row_bytes;
        ends.shape[halved_axis_] = 1;
        ends.offset += row_bytes;
        return;
    }
}

std::size_t FusedOperands::scratch_bytes() const {
    std::size_t bytes = row_ends_ ? packed_bytes(row_ends_->layout) : 0;
    for (const int array : copied_) bytes += packed_bytes(views_[array].layout);
    return bytes;
}

void FusedOperands::run(const Queue& queue, const Pool& pool,
                        FunctionRef<void(std::span<const View>)> transform) const {
    std::vector<View> views = views_;
    for (std::size_t array = 0; array < views.size(); ++array) {
        if (problem_.arrays[array].role != expressions::Role::report) continue;
        views[array] = state_of(queue, "take").index_report().view(queue);
    }
    for (const int array : copied_) views[array] = expressions::snapshot(queue, views[array], pool);
    const View kept_ends = row_ends_ ? expressions::snapshot(queue, *row_ends_, pool) : View{};
    transform(views);
    if (row_ends_) copy_view(queue, kept_ends, *row_ends_);
}

}  // namespace lamina::detail
