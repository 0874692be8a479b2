// How work that is already on a queue tells of an index that was out of range.
#pragma once

#include <cstdint>

#include <lamina/detail/view.hpp>
#include <lamina/queue.hpp>

#include "core/support/once.hpp"

namespace lamina::detail {

// In the device's memory. Whoever first sets `is_claimed`, atomically, writes the rest.
struct BadIndex {
    std::int32_t is_claimed = 0;
    std::int32_t is_unsigned = 0;
    Index index = 0;
    Index extent = 0;
};

// One for each queue. It takes no memory and no time until work asks for it.
class IndexReport {
public:
    // The queue's BadIndex, as one element. The caller holds the view until its work is enqueued.
    View view(const Queue& queue);
    // Throws Error, once, if work so far has met a bad index. Blocks if any may have.
    void check(const Queue& queue);

private:
    SlowLock mutex_;
    Once view_made_;
    View view_;
    bool may_be_claimed_ = false;
};

}  // namespace lamina::detail
