// Copies and fills by the host's threads, and events that are done when made.
#include "backends/host/queue.hpp"

#include "core/transfer/host_walk.hpp"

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

detail::Walk one_run(Region region) { return {{}, static_cast<Index>(region.size)}; }

class HostQueue final : public Queue {
public:
    std::unique_ptr<Event> record(Timing /*timing*/) override { return std::make_unique<HostEvent>(); }
    void wait(const Event& event) override { event.wait(); }
    void finish() override {}

    void write(std::span<const std::byte> source, Region target) override {
        detail::copy_on_host(one_run(target), source.data(), address_of(target));
    }
    void read(Region source, std::span<std::byte> target) override {
        detail::copy_on_host(one_run(source), address_of(source), target.data());
    }
    void copy(Region source, Region target) override { read(source, {address_of(target), target.size}); }
    void fill(Region target, std::span<const std::byte> pattern) override {
        detail::fill_on_host(one_run(target), pattern, address_of(target));
    }
    void call(std::function<void()> function) override { function(); }
};

}  // namespace

std::unique_ptr<Queue> make_queue() { return std::make_unique<HostQueue>(); }

}  // namespace lamina::backend::host
