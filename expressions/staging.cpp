// Copying a view to scratch.
#include "expressions/staging.hpp"

#include <lamina/detail/transfer.hpp>

#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"

namespace lamina::detail::expressions {

Layout without_repeats(Layout layout) {
    for (Index axis = 0; axis < rank_of(layout); ++axis) {
        if (layout.strides[axis] == 0) layout.shape[axis] = 1;
    }
    return layout;
}

Layout standing_still(const Layout& layout, const Shape& shape) {
    return broadcast({{}, {}, layout.offset, layout.element_size}, shape);
}

View snapshot(const Queue& queue, const View& view, const Pool& pool) {
    const View source{view.buffer, without_repeats(view.layout)};
    const View copy = allocate_like(source, pool);
    copy_view(queue, source, copy);
    return {copy.buffer, broadcast(copy.layout, view.layout.shape)};
}

}  // namespace lamina::detail::expressions
