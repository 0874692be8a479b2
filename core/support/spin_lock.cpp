// Waiting for a spin lock, and taking all of them for a fork.
#include "core/support/spin_lock.hpp"

#include <chrono>
#include <mutex>
#include <thread>

namespace lamina::detail {
namespace {

// Sleeps in the end, since the holder may have lost its core to this very thread.
void pause_after(int looks) {
    if (looks > 1000) std::this_thread::sleep_for(std::chrono::microseconds(20));
}

}  // namespace

constinit SpinLock::Link SpinLock::ring_{&ring_, &ring_};

SpinLock::SpinLock() : link_(new Link{&ring_, nullptr}) {
    const std::lock_guard lock(ring_);
    link_->next = ring_.next;
    ring_.next->previous = link_;
    ring_.next = link_;
}

SpinLock::~SpinLock() {
    {
        const std::lock_guard lock(ring_);
        link_->previous->next = link_->next;
        link_->next->previous = link_->previous;
    }
    delete link_;
}

void SpinLock::Link::wait_until_free() const noexcept {
    for (int looks = 0; is_held.load(std::memory_order_relaxed); ++looks) pause_after(looks);
}

bool SpinLock::Link::try_lock_for_a_while() noexcept {
    for (int looks = 0; looks < 1020; ++looks) {
        if (try_lock()) return true;
        pause_after(looks);
    }
    return false;
}

// The holder of one lock may be waiting for another that we have taken. So if one stays held, we let go and start
// again.
void SpinLock::lock_all() noexcept {
    while (true) {
        ring_.lock();
        Link* link = ring_.next;
        while (link != &ring_ && link->try_lock_for_a_while()) link = link->next;
        if (link == &ring_) return;
        unlock_up_to(link);
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
}

void SpinLock::unlock_all() noexcept { unlock_up_to(&ring_); }

void SpinLock::unlock_up_to(const Link* end) noexcept {
    for (Link* link = ring_.next; link != end; link = link->next) link->unlock();
    ring_.unlock();
}

}  // namespace lamina::detail
