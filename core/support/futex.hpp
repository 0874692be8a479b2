// Sleeping on a word of memory. Unlike std::atomic::wait it does not spin first, and keeps no table of its sleepers.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <limits>

namespace lamina::detail {

// Returns at once unless the word has that value, and may return for no reason.
template <class Word>
void sleep_while(const std::atomic<Word>& word, Word value) noexcept {
    static_assert(sizeof word == sizeof(std::uint32_t));
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, static_cast<std::uint32_t>(value), nullptr);
}

template <class Word>
void wake_sleepers(const std::atomic<Word>& word) noexcept {
    syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, std::numeric_limits<int>::max());
}

}  // namespace lamina::detail
