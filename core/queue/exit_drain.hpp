// Ending the work that is in flight when the program exits.
#pragma once

#include <memory>

#include "core/queue/timeline.hpp"

namespace lamina::detail {

// If the timeline is still open when the main thread exits, its work is waited for before any static object is
// destroyed. A global Queue's own destructor is too late: by then a driver's compiler has lost its statics.
void drain_at_exit(const std::shared_ptr<Timeline>& timeline);

}  // namespace lamina::detail
