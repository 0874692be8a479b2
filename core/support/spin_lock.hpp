// The lock for short sections, at half the cost of std::mutex.
#pragma once

#include <atomic>

namespace lamina::detail {

// A fork waits until it holds every one of these, so that the child finds them open and what they guard whole.
// So a holder never waits for a driver or runs the caller's code; SlowLock is for that.
class SpinLock {
public:
    SpinLock();
    SpinLock(const SpinLock&) = delete;
    SpinLock& operator=(const SpinLock&) = delete;
    ~SpinLock();

    void lock() noexcept { link_->lock(); }
    void unlock() noexcept { link_->unlock(); }

    // For the two sides of a fork.
    static void lock_all() noexcept;
    static void unlock_all() noexcept;

private:
    // One of the ring of all locks. It is on the heap since a child reuses the stacks of its parent's other threads.
    struct alignas(64) Link {
        bool try_lock() noexcept { return !is_held.exchange(true, std::memory_order_acquire); }
        void lock() noexcept {
            while (!try_lock()) wait_until_free();
        }
        void unlock() noexcept { is_held.store(false, std::memory_order_release); }
        void wait_until_free() const noexcept;
        bool try_lock_for_a_while() noexcept;

        Link* previous;
        Link* next;
        std::atomic<bool> is_held = false;
    };

    static void unlock_up_to(const Link* end) noexcept;

    static Link ring_;  // its own lock guards the links
    Link* link_;
};

}  // namespace lamina::detail
