// This thread's stack of scopes, and a pool's temporary limits.
#include <lamina/scopes.hpp>

#include <vector>

#include <lamina/detail/view.hpp>

#include "core/memory/pool_state.hpp"

namespace lamina {
namespace {

struct ThreadScopes {
    std::vector<const ScopedDevice*> stack;
    std::vector<Queue> own_queues;
};

ThreadScopes& thread_scopes() {
    thread_local ThreadScopes scopes;
    return scopes;
}

Queue own_queue_on(const Device& device) {
    auto& queues = thread_scopes().own_queues;
    for (const Queue& queue : queues) {
        if (queue.device() == device) return queue;
    }
    return queues.emplace_back(device);
}

bool in_a_scope() { return !thread_scopes().stack.empty(); }

}  // namespace

Device current_device() { return in_a_scope() ? current_queue().device() : Device::open(); }

Queue current_queue() { return in_a_scope() ? thread_scopes().stack.back()->queue_ : own_queue_on(Device::open()); }

ScopedDevice::ScopedDevice(const Device& device)
    : ScopedDevice(in_a_scope() && current_device() == device ? current_queue() : own_queue_on(device)) {}

ScopedDevice::ScopedDevice(Queue queue) : queue_(std::move(queue)) {
    if (!queue_) detail::refuse_empty_handle("ScopedDevice", "Queue");
    thread_scopes().stack.push_back(this);
}

ScopedDevice::~ScopedDevice() { std::erase(thread_scopes().stack, this); }

ScopedLimit::ScopedLimit(Pool pool, std::size_t limit_bytes) : pool_(std::move(pool)), limit_bytes_(limit_bytes) {
    detail::state_of(pool_, "ScopedLimit").add_limit(limit_bytes_);
}

ScopedLimit::~ScopedLimit() { detail::Access::state(pool_)->remove_limit(limit_bytes_); }

}  // namespace lamina
