// The arithmetic of boxes.
#include "fft/mpi/boxes.hpp"

#include <algorithm>

#include "core/support/arithmetic.hpp"

namespace lamina::detail::distributed {

bool contains(const Axes& axes, Index axis) { return std::find(axes.begin(), axes.end(), axis) != axes.end(); }

Box intersection(const Box& first, const Box& second) {
    Box common = first;
    for (Index axis = 0; axis < std::ssize(first.shape); ++axis) {
        const Index end = std::min(first.start[axis] + first.shape[axis], second.start[axis] + second.shape[axis]);
        common.start[axis] = std::max(first.start[axis], second.start[axis]);
        common.shape[axis] = std::max<Index>(end - common.start[axis], 0);
    }
    return common;
}

BoxSplitter::BoxSplitter(const Shape& largest, const Axes& cuttable, Index most_elements)
    : extents_(largest), counts_(largest) {
    if (element_count(largest) == 0) return;
    for (Index axis = 0; axis < std::ssize(largest); ++axis) {
        const Index length = largest[axis];
        const Index layer_elements = element_count(extents_) / length;
        const Index fitting = contains(cuttable, axis) ? std::max<Index>(most_elements / layer_elements, 1) : length;
        counts_[axis] = divide_up(length, std::min(fitting, length));
        extents_[axis] = divide_up(length, counts_[axis]);
    }
}

Box BoxSplitter::piece(const Box& box, Index number) const {
    Box whole_piece{box.start, extents_};
    for (Index axis = std::ssize(extents_) - 1; axis >= 0; --axis) {
        whole_piece.start[axis] += number % counts_[axis] * extents_[axis];
        number /= counts_[axis];
    }
    return intersection(whole_piece, box);
}

View BoxView::part(const Box& inner) const {
    View result = view;
    for (Index axis = 0; axis < std::ssize(box.shape); ++axis) {
        if (inner.shape[axis] == box.shape[axis]) continue;
        result.layout.shape[axis] = inner.shape[axis];
        result.layout.offset += (inner.start[axis] - box.start[axis]) * view.layout.strides[axis];
    }
    return result;
}

}  // namespace lamina::detail::distributed
