// The two halves of a copy, for views that were checked and have elements.
#pragma once

#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

namespace lamina::detail {

// Both views are on the queue's device. They may overlap.
void copy_within_device(const Queue& queue, const View& source, const View& target);

// Blocks. The views are on two devices, of which one is the queue's.
void copy_between_devices(const Queue& queue, const View& source, const View& target);

}  // namespace lamina::detail
