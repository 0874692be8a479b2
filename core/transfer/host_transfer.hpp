// Moving one run of bytes between the host's memory and a device's.
#pragma once

#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

namespace lamina::detail {

// The view is contiguous, and on the queue's device. Each may block, but not under the device's lock. The caller
// finishes the queue before it touches the host's bytes again.
void write_from_host(const Queue& queue, const std::byte* source, const View& target);
void read_to_host(const Queue& queue, const View& source, std::byte* target);

}  // namespace lamina::detail
