// A queue as a CUDA stream, and its events.
#pragma once

#include "backends/cuda/context.hpp"
#include "core/device/backend.hpp"

namespace lamina::backend::cuda {

class Event final : public backend::Event {
public:
    // Records it. The context is current.
    Event(CUcontext context, CUstream stream, Timing timing);

    bool done() const override;
    void wait() const override;
    std::chrono::duration<double> since(const backend::Event& start) const override;

    CUevent native() const { return event_.get(); }

private:
    OwnedEvent event_;
};

class Queue final : public backend::Queue {
public:
    // A new stream, which the caller's work on the default stream does not hold up.
    explicit Queue(CUcontext context);
    // The caller's stream, or a default one.
    Queue(CUcontext context, CUstream stream);

    std::unique_ptr<backend::Event> record(Timing timing) override;
    void wait(const backend::Event& event) override;
    void finish() override;

    void write(std::span<const std::byte> source, Region target) override;
    void read(Region source, std::span<std::byte> target) override;
    void copy(Region source, Region target) override;
    void fill(Region target, std::span<const std::byte> pattern) override;
    void call(std::function<void()> function) override;

    CUcontext context() const { return owned_.context(); }
    // The stream for the calling thread to use.
    CUstream native() const;

private:
    void copy_bytes(CUdeviceptr source, CUdeviceptr target, std::size_t bytes);
    // False if the driver refuses the addresses, as it does host memory of which only a part is registered.
    bool try_copy(CUdeviceptr source, CUdeviceptr target, std::size_t bytes);

    OwnedStream owned_;  // empty if the stream is the caller's
    CUstream stream_ = nullptr;
    std::uint64_t adopting_thread_ = 0;
};

inline CUstream stream_of(const backend::Queue& queue) { return static_cast<const Queue&>(queue).native(); }

}  // namespace lamina::backend::cuda
