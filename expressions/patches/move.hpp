// One gather or one adding back, and the two ways to make it.
#pragma once

#include <lamina/detail/number.hpp>
#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

#include "expressions/patches/index.hpp"

namespace lamina::detail::expressions {

enum class PatchDirection { gather, add_back };

// The views have elements, are device-visible and do not overlap.
//
// The work comes in runs along the last axis: the rows of the patches for a gather, and for adding back, the rows of
// the image, cut at the cells.
struct PatchMove {
    PatchDirection direction;
    NumberType type;
    const PatchGeometry& geometry;
    const View& index;
    const View& image;
    const View& patches;

    Index batch_axes() const { return static_cast<Index>(image.layout.shape.size() - geometry.image.size()); }
    bool gathers() const { return direction == PatchDirection::gather; }
    Index run_length() const { return gathers() ? geometry.patch[-1] : geometry.cell[-1]; }
    Index run_count() const {
        return gathers() ? element_count(patches.layout.shape) / geometry.patch[-1]
                         : element_count(image.layout.shape) / geometry.image[-1] * geometry.cells[-1];
    }
};

void move_as_kernel(const Queue& queue, const PatchMove& move);
void move_on_host(const Queue& queue, const PatchMove& move);

}  // namespace lamina::detail::expressions
