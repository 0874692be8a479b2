// Cuts a box into the pieces that lie within its array and those that do not.
#include "fft/toolbox/boxes.hpp"

#include <algorithm>

#include <lamina/detail/transfer.hpp>

#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"

namespace lamina::detail::toolbox {
namespace {

Dims with_first(Index first, const Dims& rest) {
    Dims result{first};
    for (const Index value : rest) result.push_back(value);
    return result;
}

void copy_box_from_axis(const Queue& queue, const View& source, const Dims& corner, const View& target, Beyond beyond,
                        Index axis) {
    if (axis == rank_of(target.layout)) return copy_view(queue, source, target);
    const Index have = source.layout.shape[axis];
    const Index want = target.layout.shape[axis];
    for (Index done = 0, length = 0; done < want; done += length) {
        Index from = corner[axis] + done;
        if (beyond == Beyond::repeats) from = (from % have + have) % have;
        length = from >= have ? want - done : std::min(want - done, from < 0 ? -from : have - from);
        const View piece = part_of(target, axis, done, length);
        if (from < 0 || from >= have) {
            clear_view(queue, piece);
        } else {
            copy_box_from_axis(queue, part_of(source, axis, from, length), corner, piece, beyond, axis + 1);
        }
    }
}

}  // namespace

View part_of(View view, Index axis, Index start, Index length) {
    view.layout.offset += start * view.layout.strides[axis];
    view.layout.shape[axis] = length;
    return view;
}

View frames_of(View view, Index axis, Index count, Index length, Index hop) {
    Layout& layout = view.layout;
    layout.shape[axis] = length;
    layout.shape = with_first(count, layout.shape);
    layout.strides = with_first(count == 1 ? 0 : hop * layout.strides[axis], layout.strides);
    return view;
}

View with_axis_at(View view, Index axis, Index position) {
    const Index rank = rank_of(view.layout);
    axis += axis < 0 ? rank : 0;
    position += position < 0 ? rank : 0;
    for (const Index step = position > axis ? 1 : -1; axis != position; axis += step) {
        std::swap(view.layout.shape[axis], view.layout.shape[axis + step]);
        std::swap(view.layout.strides[axis], view.layout.strides[axis + step]);
    }
    return view;
}

Dims origin_of(const Shape& shape) {
    Dims origin;
    while (origin.size() < shape.size()) origin.push_back(0);
    return origin;
}

void copy_box(const Queue& queue, const View& source, const Dims& corner, const View& target, Beyond beyond) {
    copy_box_from_axis(queue, source, corner, target, beyond, 0);
}

View box_of(const Queue& queue, const View& source, const Dims& corner, const Shape& shape, Beyond beyond, View& spare,
            const Pool& pool) {
    View box = source;
    for (Index axis = 0; axis < rank_of(source.layout); ++axis) {
        if (corner[axis] < 0 || corner[axis] + shape[axis] > source.layout.shape[axis]) {
            if (!spare.buffer) spare = allocate_view(pool, shape, {source.layout.element_size, 1});
            copy_box(queue, source, corner, spare, beyond);
            return spare;
        }
        box = part_of(std::move(box), axis, corner[axis], shape[axis]);
    }
    return box;
}

View safe_from(const Queue& queue, const View& input, const View& output, const Pool& pool) {
    if (has_no_elements(input) || has_no_elements(output) || !may_overlap(input, output)) return input;
    View copy = allocate_like(input, pool);
    copy_view(queue, input, copy);
    return copy;
}

}  // namespace lamina::detail::toolbox
