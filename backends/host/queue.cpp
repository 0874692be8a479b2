// Copies and fills by the host's threads, and events that are done when made.
#include "backends/host/queue.hpp"

#include "core/transfer/runs.hpp"

namespace lamina::backend::host {
namespace {

class HostEvent final : public Event {
public:
    bool done() const override { return true; }
    void wait() const override {}
    std::chrono::duration<double> since(const Event& start) const override {
        return time_ - static_cast<const HostEvent&>(start).time_;
    }

private:
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class HostQueue final : public Queue {
public:
    std::unique_ptr<Event> record(Timing /*timing*/) override { return std::make_unique<HostEvent>(); }
    void wait(const Event& event) override { event.wait(); }
    void finish() override {}

    void write(std::span<const std::byte> source, Region target) override {
        detail::copy_bytes(source.data(), {address_of(target), target.size});
    }
    void read(Region source, std::span<std::byte> target) override {
        detail::copy_bytes(address_of(source), target.first(source.size));
    }
    void copy(Region source, Region target) override { read(source, {address_of(target), target.size}); }
    void fill(Region target, std::span<const std::byte> pattern) override {
        detail::fill_bytes(pattern, {address_of(target), target.size});
    }
    void call(std::function<void()> function) override { function(); }
};

}  // namespace

std::unique_ptr<Queue> make_queue() { return std::make_unique<HostQueue>(); }

}  // namespace lamina::backend::host
