// Boxes of a global array: where they meet, how they are cut into pieces, and the views that hold them.
#pragma once

#include <lamina/mpi.hpp>

namespace lamina::detail::distributed {

using mpi::Box;

bool contains(const Axes& axes, Index axis);

inline Index volume(const Box& box) { return element_count(box.shape); }

// The result has no elements if the two boxes do not meet.
Box intersection(const Box& first, const Box& second);

// Cuts boxes into numbered pieces. The cuts do not depend on where a box lies, so all ranks can share them.
class BoxSplitter {
public:
    // Cuts the `cuttable` axes, outermost first, until a piece of the shape `largest` has at most `most_elements`, or
    // no axis is left to cut. A smaller box gets as many pieces, some of them short or empty.
    BoxSplitter(const Shape& largest, const Axes& cuttable, Index most_elements);

    Index count() const { return element_count(counts_); }
    // No piece is larger than piece 0.
    Box piece(const Box& box, Index number) const;

private:
    Shape extents_;
    Shape counts_;
};

// A view, and the box of the global array that it holds. Boxes always count the elements of the spectrum, so along the
// halved axis a real view is longer than its box.
struct BoxView {
    View view;
    Box box;

    // The view of `inner`, which has elements and lies within `box`.
    View part(const Box& inner) const;
};

}  // namespace lamina::detail::distributed
