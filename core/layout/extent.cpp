// Counting a layout's elements, bytes and axes.
#include "core/layout/extent.hpp"

#include <algorithm>

#include <lamina/errors.hpp>

#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"

namespace lamina::detail {

Index element_count(const Shape& shape) {
    Index count = 1;
    for (const Index extent : shape) count *= extent;
    return count;
}

bool is_contiguous(const Layout& layout) {
    if (element_count(layout.shape) == 0) return true;
    Index packed_stride = layout.element_size;
    for (Index axis = rank_of(layout) - 1; axis >= 0; --axis) {
        if (layout.shape[axis] != 1 && layout.strides[axis] != packed_stride) return false;
        packed_stride *= layout.shape[axis];
    }
    return true;
}

void require_valid_shape(std::string_view operation, const Shape& shape, Index element_size) {
    if (std::ranges::any_of(shape, [](Index extent) { return extent < 0; })) {
        fail<InvalidArgument>(operation, "the shape ", shape, " has a negative extent");
    }
    Index bytes = element_size;
    for (const Index extent : shape) {
        // An extent of 0 counts as 1, since the strides of the other axes must fit too.
        const auto product = checked_product(bytes, std::max<Index>(extent, 1));
        if (!product) {
            fail<InvalidArgument>(operation, "the size of shape ", shape, " with elements of ", element_size,
                                  " bytes overflows 63 bits");
        }
        bytes = *product;
    }
}

Layout packed_layout(const Shape& shape, Index element_size) {
    require_valid_shape("Array", shape, element_size);
    Layout layout{shape, shape, 0, element_size};
    Index stride = element_size;
    for (Index axis = rank_of(layout) - 1; axis >= 0; --axis) {
        layout.strides[axis] = stride;
        stride *= std::max<Index>(shape[axis], 1);
    }
    return layout;
}

std::optional<ByteSpan> checked_byte_span(const Layout& layout) {
    if (element_count(layout.shape) == 0) return ByteSpan{layout.offset, layout.offset};
    const auto first_end = checked_sum(layout.offset, layout.element_size);
    if (!first_end) return std::nullopt;
    ByteSpan span{layout.offset, *first_end};
    for (Index axis = 0; axis < rank_of(layout); ++axis) {
        const auto reach = checked_product(layout.strides[axis], layout.shape[axis] - 1);
        if (!reach) return std::nullopt;
        Index& side = *reach < 0 ? span.begin : span.end;
        const auto moved = checked_sum(side, *reach);
        if (!moved) return std::nullopt;
        side = *moved;
    }
    return span;
}

ByteSpan byte_span(const Layout& layout) { return checked_byte_span(layout).value(); }

Index normalised_axis(std::string_view operation, Index axis, const Shape& shape) {
    const auto rank = static_cast<Index>(shape.size());
    if (axis < -rank || axis >= rank) {
        fail<InvalidArgument>(operation, "axis ", axis, " is out of range for shape ", shape);
    }
    return axis < 0 ? axis + rank : axis;
}

Axes normalised_axes(std::string_view operation, const Axes& axes, const Shape& shape) {
    Axes result;
    for (const Index given : axes) {
        const Index axis = normalised_axis(operation, given, shape);
        if (std::ranges::find(result, axis) != result.end()) {
            fail<InvalidArgument>(operation, "axis ", axis, " is given twice in ", axes);
        }
        result.push_back(axis);
    }
    return result;
}

}  // namespace lamina::detail
