// Doing or making something at its first use. A child that is forked meanwhile starts it afresh, where with a static
// variable's initialiser it would wait for ever.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <type_traits>

#include "core/support/slow_lock.hpp"

namespace lamina::detail {

class Once {
public:
    // Other threads wait meanwhile. If `action` throws, the next call tries again.
    template <class Action>
    void call(const Action& action) {
        if (!is_done()) [[unlikely]]
            call_first(action);
    }
    bool is_done() const { return is_done_.load(std::memory_order_acquire); }

private:
    template <class Action>
    [[gnu::noinline]] void call_first(const Action& action) {
        const std::lock_guard lock(lock_);
        if (is_done()) return;
        action();
        is_done_.store(true, std::memory_order_release);
    }

    std::atomic<bool> is_done_ = false;
    SlowLock lock_;
};

// What the lambda gave at the first call. It is never destroyed, since handles may die after main returns and a driver
// may not be called from a global destructor. So a class is made on the heap: `*made_once([] { return new Registry;
// })`.
template <class Lambda>
const auto& made_once(const Lambda& make) {
    using Value = decltype(make());
    static_assert(std::is_class_v<Lambda> && std::is_trivially_destructible_v<Value>);
    static constinit Once once;
    static constinit std::optional<Value> value;
    once.call([&] { value.emplace(make()); });
    return *value;
}

}  // namespace lamina::detail
