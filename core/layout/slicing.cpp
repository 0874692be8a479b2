// Layouts that pick or repeat elements: subscripts, slices, broadcasts, windows and fields.
#include <algorithm>

#include <lamina/errors.hpp>

#include "core/layout/extent.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"

namespace lamina::detail {
namespace {

struct Selection {
    Index first;
    Index length;
};

Selection select(std::string_view operation, Range range, Index extent) {
    if (range.step == 0) fail<InvalidArgument>(operation, "the step of a Range is 0");
    const bool backwards = range.step < 0;
    const Index lowest = backwards ? -1 : 0;
    const Index highest = backwards ? extent - 1 : extent;
    const auto clamped = [&](Index end) { return std::clamp(end < 0 ? end + extent : end, lowest, highest); };

    const Index start = range.start ? clamped(*range.start) : (backwards ? highest : lowest);
    const Index stop = range.stop ? clamped(*range.stop) : (backwards ? lowest : highest);
    if (backwards ? start <= stop : start >= stop) return {0, 0};
    return {start, (stop - start + (backwards ? 1 : -1)) / range.step + 1};
}

// The product overflows only where at most one element is left, and then the stride is never used.
Index stepped(Index stride, Index step) { return checked_product(stride, step).value_or(stride); }

// A view of no elements keeps its parent's offset, so that it stays within the buffer.
void move_origin(Layout& result, const Layout& parent, const Dims& first_positions) {
    if (element_count(result.shape) == 0) return;
    for (Index axis = 0; axis < static_cast<Index>(first_positions.size()); ++axis) {
        result.offset += first_positions[axis] * parent.strides[axis];
    }
}

}  // namespace

Layout subscripted(const Layout& layout, std::span<const Subscript> subscripts) {
    constexpr std::string_view operation = "Array::operator[]";
    if (subscripts.size() > layout.shape.size()) {
        fail<InvalidArgument>(operation, subscripts.size(), " subscripts are too many for shape ", layout.shape);
    }
    Layout result{{}, {}, layout.offset, layout.element_size};
    Dims first_positions;
    for (Index axis = 0; axis < rank_of(layout); ++axis) {
        const Index extent = layout.shape[axis];
        const Subscript given = axis < std::ssize(subscripts) ? subscripts[axis] : Subscript(all);
        if (const Index* index = std::get_if<Index>(&given)) {
            if (*index < -extent || *index >= extent) {
                fail<InvalidArgument>(operation, "index ", *index, " is out of range for axis ", axis, " of shape ",
                                      layout.shape);
            }
            first_positions.push_back(*index < 0 ? *index + extent : *index);
        } else {
            const auto& range = std::get<Range>(given);
            const Selection selection = select(operation, range, extent);
            first_positions.push_back(selection.first);
            result.shape.push_back(selection.length);
            result.strides.push_back(stepped(layout.strides[axis], range.step));
        }
    }
    move_origin(result, layout, first_positions);
    return result;
}

Layout sliced(const Layout& layout, Index axis, Range range) {
    constexpr std::string_view operation = "Array::slice";
    axis = normalised_axis(operation, axis, layout.shape);
    const Selection selection = select(operation, range, layout.shape[axis]);
    Layout result = layout;
    result.shape[axis] = selection.length;
    result.strides[axis] = stepped(layout.strides[axis], range.step);
    if (element_count(result.shape) != 0) result.offset += selection.first * layout.strides[axis];
    return result;
}

Layout broadcast(const Layout& layout, const Shape& shape) {
    constexpr std::string_view operation = "Array::broadcast_to";
    require_valid_shape(operation, shape, layout.element_size);
    Layout result{shape, {}, layout.offset, layout.element_size};
    const Index added_axes = rank_of(result) - rank_of(layout);
    bool fits = added_axes >= 0;
    for (Index axis = 0; fits && axis < rank_of(result); ++axis) {
        const Index own_axis = axis - added_axes;
        const bool kept = own_axis >= 0 && layout.shape[own_axis] == shape[axis];
        fits = kept || own_axis < 0 || layout.shape[own_axis] == 1;
        result.strides.push_back(kept ? layout.strides[own_axis] : 0);
    }
    if (!fits) fail<InvalidArgument>(operation, "shape ", layout.shape, " does not broadcast to ", shape);
    return result;
}

Layout windowed(const Layout& layout, Index axis, Index length, Index hop) {
    constexpr std::string_view operation = "Array::windows";
    axis = normalised_axis(operation, axis, layout.shape);
    if (hop < 1) fail<InvalidArgument>(operation, "the hop is ", hop, ", and must be at least 1");
    if (length < 1 || length > layout.shape[axis]) {
        fail<InvalidArgument>(operation, "a length of ", length, " does not fit axis ", axis, " of shape ",
                              layout.shape);
    }
    Layout result = layout;
    result.shape[axis] = (layout.shape[axis] - length) / hop + 1;
    result.strides[axis] = stepped(layout.strides[axis], hop);
    result.shape.push_back(length);
    result.strides.push_back(layout.strides[axis]);
    require_valid_shape(operation, result.shape, result.element_size);
    return result;
}

Layout field_of(const Layout& layout, const Layout& member) {
    Layout result = layout;
    result.element_size = member.element_size;
    for (Index axis = 0; axis < rank_of(member); ++axis) {
        result.shape.push_back(member.shape[axis]);
        result.strides.push_back(member.strides[axis]);
    }
    if (element_count(result.shape) != 0) result.offset += member.offset;
    return result;
}

}  // namespace lamina::detail
