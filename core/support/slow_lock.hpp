// The lock for taking turns at something slow, such as planning or waiting for a driver.
#pragma once

#include <atomic>
#include <cstdint>

namespace lamina::detail {

// Recursive. A fork does not wait for it, and the child finds it open. So its holder must leave whatever it shares
// usable at every moment, by changing that under a SpinLock or by publishing it last.
class SlowLock {
public:
    void lock() noexcept;
    void unlock() noexcept;

private:
    std::atomic<std::uint32_t> state_ = 0;  // the mark of the holder's process, and a bit for whether anyone waits
    std::atomic<std::uintptr_t> holder_ = 0;
    int depth_ = 0;
};

}  // namespace lamina::detail
