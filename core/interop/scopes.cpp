// This thread's stack of scopes, and a pool's temporary limits.
#include <lamina/scopes.hpp>

#include <vector>

#include <lamina/detail/out_of_memory.hpp>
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

Queue current_queue() try {
    return in_a_scope() ? thread_scopes().stack.back()->queue_ : own_queue_on(Device::open());
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("current_queue");
}

ScopedDevice::ScopedDevice(const Device& device) try
    : ScopedDevice(in_a_scope() && current_device() == device ? current_queue() : own_queue_on(device)) {
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("ScopedDevice");
}

ScopedDevice::ScopedDevice(Queue queue) try : queue_(std::move(queue)) {
    if (!queue_) detail::refuse_empty_handle("ScopedDevice", "Queue");
    thread_scopes().stack.push_back(this);
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("ScopedDevice");
}

ScopedDevice::~ScopedDevice() { std::erase(thread_scopes().stack, this); }

ScopedLimit::ScopedLimit(Pool pool, std::size_t limit_bytes) try : pool_(std::move(pool)), limit_bytes_(limit_bytes) {
    detail::state_of(pool_, "ScopedLimit").add_limit(limit_bytes_);
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("ScopedLimit");
}

ScopedLimit::~ScopedLimit() { detail::Access::state(pool_)->remove_limit(limit_bytes_); }

}  // namespace lamina
