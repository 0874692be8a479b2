// A lock whose word names the process that holds it, so that a child can tell that the holder is gone.
#include "core/support/slow_lock.hpp"

#include <pthread.h>

#include "core/support/futex.hpp"
#include "core/support/process.hpp"

namespace lamina::detail {
namespace {

constexpr std::uint32_t has_waiters = 1;

}  // namespace

void SlowLock::lock() noexcept {
    const std::uint32_t mark = 2 * (fork_depth.load(std::memory_order_relaxed) + 1);
    // A child's new thread may get the id of one of the parent's.
    const std::uintptr_t self = pthread_self() + mark;
    if (holder_.load(std::memory_order_relaxed) == self) {
        ++depth_;
        return;
    }
    for (std::uint32_t seen = 0; !state_.compare_exchange_strong(seen, mark, std::memory_order_acquire);) {
        if ((seen & ~has_waiters) != mark) continue;  // open, or held by a thread that the fork left behind
        if (state_.compare_exchange_strong(seen, mark | has_waiters)) sleep_while(state_, mark | has_waiters);
        seen = 0;
    }
    holder_.store(self, std::memory_order_relaxed);
    depth_ = 1;
}

void SlowLock::unlock() noexcept {
    if (--depth_ > 0) return;
    holder_.store(0, std::memory_order_relaxed);
    if ((state_.exchange(0, std::memory_order_release) & has_waiters) != 0) wake_sleepers(state_);
}

}  // namespace lamina::detail
