// A lock for sections of a few dozen instructions, at half the cost of std::mutex.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace lamina::detail {

class SpinLock {
public:
    void lock() noexcept {
        while (held_.exchange(true, std::memory_order_acquire)) wait_until_free();
    }
    void unlock() noexcept { held_.store(false, std::memory_order_release); }

private:
    // In the end it sleeps, since the holder may have lost its core to this very thread.
    [[gnu::noinline]] void wait_until_free() const noexcept {
        for (int looks = 0; held_.load(std::memory_order_relaxed); ++looks) {
            if (looks > 1000) std::this_thread::sleep_for(std::chrono::microseconds(20));
        }
    }

    std::atomic<bool> held_ = false;
};

}  // namespace lamina::detail
