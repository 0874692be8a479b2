// A small program that uses most of the backend: each kind of memory, two queues, a kernel and both engines.
#pragma once

#include <functional>

#include <lamina/lamina.hpp>

namespace lamina::test {

// Whether every result was right. It takes memory only from pools of its own, and calls `after_step` between calls.
bool run_typical_job(
    const Device& device, const std::function<void()>& after_step = [] {});

}  // namespace lamina::test
