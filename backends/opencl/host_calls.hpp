// Running C++ in queue order: as a native kernel, or on a thread of ours where the device has none.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "backends/opencl/driver.hpp"
#include "core/device/abilities/host_execution.hpp"

namespace lamina::backend::opencl {

class NativeKernels final : public HostExecution {
public:
    void run(Queue& queue, std::span<const Region> regions, HostTask task) override;
};

// An event's callback may not block, and may run inside the call that sets it, so one queue's calls get a thread.
class CallThread : public Resource {
public:
    // Waits for the calls that are left.
    ~CallThread() override;

    void enqueue(const cl::Context& context, const cl::CommandQueue& queue, std::function<void()> function);

private:
    struct Call {
        cl::Event reached;
        cl::UserEvent ended;
        std::function<void()> function;
    };

    void serve();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Call> calls_;
    bool closing_ = false;
    std::thread thread_;  // started by the first call
};

}  // namespace lamina::backend::opencl
