// A thread that does work for one other thread, and spins for a while between calls so that the next finds it awake.
#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include <lamina/detail/function_ref.hpp>

#include "core/support/floating_point.hpp"
#include "core/support/process.hpp"

namespace lamina::detail {

// The part of a parallel call that one thread does: the worker numbers from `first`, in steps of `threads`.
struct Share {
    void run() const noexcept {
        for (int worker = first; worker < workers; worker += threads) work(worker);
    }

    FunctionRef<void(int worker)> work;
    int workers;
    int threads;
    int first;
};

// Decides how long one thread spins before it sleeps.
class Spinner {
public:
    // False if it is time to sleep.
    template <class Condition>
    bool spin_until(const Condition& condition);

private:
    std::chrono::steady_clock::time_point crowded_until_;
};

// Only the thread that started it calls these, and each offer() is followed by a take_back() or a wait().
class alignas(64) HelperThread {
public:
    // Null if the system has no room for a thread.
    static std::unique_ptr<HelperThread> start();
    HelperThread(const HelperThread&) = delete;
    HelperThread& operator=(const HelperThread&) = delete;
    ~HelperThread();

    void offer(const Share& share, const FloatingPointModes& modes) noexcept;
    // False if the thread has begun the share.
    bool take_back() noexcept;
    void wait(Spinner& spinner) noexcept;

private:
    enum class State : std::uint32_t { idle, asleep, offered, working, awaited, dismissed };

    HelperThread() = default;
    void serve() noexcept;
    void signal(State state) noexcept;
    bool change(State from, State to) noexcept { return state_.compare_exchange_strong(from, to); }

    // A hand-over moves this one cache line there and back.
    std::atomic<State> state_ = State::idle;
    FloatingPointModes modes_;
    std::optional<Share> share_;

    std::optional<pthread_t> thread_;
    Origin origin_;
};

}  // namespace lamina::detail
