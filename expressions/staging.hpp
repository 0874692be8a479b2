// Copies that stand in for views which a pass cannot use where they lie.
#pragma once

#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

namespace lamina::detail::expressions {

// The layout with the axes that it is broadcast along cut to length 1.
Layout without_repeats(Layout layout);

// Element (0, ..., 0) of the layout, at every position of `shape`.
Layout standing_still(const Layout& layout, const Shape& shape);

// A view of the same shape and values in `pool`. Elements that are only repeated are copied once.
View snapshot(const Queue& queue, const View& view, const Pool& pool);

}  // namespace lamina::detail::expressions
