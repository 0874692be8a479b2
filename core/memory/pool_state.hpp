// A pool's slabs and counters, which its handles and its blocks share.
#pragma once

#include <array>
#include <list>
#include <mutex>
#include <set>
#include <vector>

#include "core/memory/block.hpp"
#include "core/memory/range_allocator.hpp"
#include "core/support/slow_lock.hpp"
#include "core/support/spin_lock.hpp"

namespace lamina::detail {

class PoolState {
public:
    PoolState(DeviceState& device, PoolOptions options);
    PoolState(const PoolState&) = delete;
    PoolState& operator=(const PoolState&) = delete;
    ~PoolState();

    DeviceState& device() const { return device_; }
    MemoryKind kind() const { return kind_; }

    // The block shares the ownership of the pool.
    static Buffer allocate(const std::shared_ptr<PoolState>& pool, std::size_t bytes);
    // For a caller that can do without: empty where allocate() would wait for work or empty other pools to find room.
    // `bytes` needs no rounding.
    static Buffer try_allocate(const std::shared_ptr<PoolState>& pool, std::size_t bytes,
                               RangeAllocator* chosen = nullptr);
    // For the scratch of one call. If the usual block would make that queue wait for another's unfinished work, it
    // gives one from slabs that are kept for that queue, where there is room for them.
    static Buffer allocate_for(const std::shared_ptr<PoolState>& pool, std::size_t bytes,
                               const std::shared_ptr<Timeline>& queue);
    void trim();
    PoolStats stats();
    PoolSnapshot snapshot();

    // The limit in force is the lowest of the pool's own and those added.
    void add_limit(std::size_t bytes);
    void remove_limit(std::size_t bytes) noexcept;

private:
    struct PooledBlock;

    struct Slab {
        std::shared_ptr<backend::Memory> memory;  // null if the slot is vacant
        Usage usage;                              // of its freed blocks
        RangeAllocator* arena = nullptr;
        RangeAllocator::Id id = 0;
    };

    RangeAllocator& arena_for(std::size_t bytes);
    bool reuse(PooledBlock& block, RangeAllocator& arena, std::size_t bytes);
    bool grow(PooledBlock& block, RangeAllocator& arena, std::size_t slab_bytes, std::size_t bytes);
    void climb_ladder(PooledBlock& block, std::size_t bytes);
    void release_free_slabs();
    [[noreturn]] void refuse(std::size_t bytes);
    std::size_t limit_bytes();

    // The caller holds mutex_.
    void assign(PooledBlock& block, const RangeAllocator::Range& range);
    Slab remove_slab(std::size_t slot) noexcept;

    void give_back(PooledBlock& block) noexcept;

    DeviceState& device_;
    MemoryKind kind_;
    bool caching_;  // false under LAMINA_POOL=off
    std::size_t granule_;
    std::size_t largest_request_;
    RangeAllocator::Fit fit_;

    // Held through the slow path, which blocks. Waiting may run a finaliser that allocates, and so takes it again.
    SlowLock growth_mutex_;

    SpinLock mutex_;  // never held across a driver call
    std::multiset<std::size_t> limits_;
    PoolStats stats_{};
    std::array<RangeAllocator, 2> arenas_;
    std::list<std::pair<std::shared_ptr<Timeline>, RangeAllocator>> queue_arenas_;  // guarded by growth_mutex_
    std::vector<Slab> slabs_;
    std::vector<std::size_t> vacant_slots_;
};

PoolState& state_of(const Pool& pool, std::string_view operation);

}  // namespace lamina::detail
