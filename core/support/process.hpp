// Telling what this process made from what it inherited through a fork.
#pragma once

#include <atomic>
#include <cstdint>

namespace lamina::detail {

// How many forks lie between the process that loaded lamina and this one.
extern constinit std::atomic<std::uint32_t> fork_depth;

// Remembers the process that made it.
class Origin {
public:
    bool is_inherited() const noexcept { return depth_ != fork_depth.load(std::memory_order_relaxed); }

private:
    std::uint32_t depth_ = fork_depth.load(std::memory_order_relaxed);
};

}  // namespace lamina::detail
