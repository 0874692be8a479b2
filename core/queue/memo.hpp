// What a layer above keeps with a queue from one call to the next, to save itself work.
#pragma once

#include <atomic>
#include <memory>
#include <tuple>

#include "core/device/backend.hpp"

namespace lamina::detail {

// One thread has it at a time. Another does without it, so none ever waits, not even in the child of a fork.
class Memo {
public:
    class Turn {
    public:
        explicit Turn(Memo& memo) : memo_(memo), is_ours_(!memo.is_taken_.exchange(true, std::memory_order_acquire)) {}
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn() {
            if (is_ours_) memo_.is_taken_.store(false, std::memory_order_release);
        }

        // False if another thread has the memo.
        explicit operator bool() const { return is_ours_; }

        // Made at first use. Every turn with one memo names the same type.
        template <class Contents>
        Contents& contents() const {
            if (!memo_.contents_) memo_.contents_ = std::make_unique<Contents>();
            return static_cast<Contents&>(*memo_.contents_);
        }

    private:
        Memo& memo_;
        bool is_ours_;
    };

    Memo() = default;
    Memo(const Memo&) = delete;
    Memo& operator=(const Memo&) = delete;
    // Only a fork leaves a turn unfinished, and the contents may then be half changed.
    ~Memo() {
        if (is_taken_.load(std::memory_order_acquire)) std::ignore = contents_.release();
    }

private:
    std::atomic<bool> is_taken_ = false;
    std::unique_ptr<backend::Resource> contents_;
};

}  // namespace lamina::detail
