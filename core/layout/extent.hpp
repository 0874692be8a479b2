// The bytes that a layout spans, and the axes that it has.
#pragma once

#include <optional>
#include <string_view>

#include <lamina/detail/layout.hpp>

namespace lamina::detail {

// From the lowest byte to past the highest, counted as the layout's offset is.
struct ByteSpan {
    Index begin = 0;
    Index end = 0;

    Index size() const { return end - begin; }
};

// Empty if the layout has no elements. None if it overflows, which the layout of a View never does.
std::optional<ByteSpan> checked_byte_span(const Layout& layout);
ByteSpan byte_span(const Layout& layout);

// Throws InvalidArgument for a negative extent, or if that many elements would overflow a size in bytes.
void require_valid_shape(std::string_view operation, const Shape& shape, Index element_size);

inline Index rank_of(const Layout& layout) { return static_cast<Index>(layout.shape.size()); }

// The stride, or 0 along an axis of one element, which may have any stride at all.
inline Index step_along(const Layout& layout, Index axis) { return layout.shape[axis] == 1 ? 0 : layout.strides[axis]; }

// The axis counted from the start. Throws InvalidArgument if the shape has no such axis.
Index normalised_axis(std::string_view operation, Index axis, const Shape& shape);
// Also refuses an axis that is given twice.
Axes normalised_axes(std::string_view operation, const Axes& axes, const Shape& shape);

}  // namespace lamina::detail
