// The one type of cache: it is bounded in bytes, drops what was used least recently, and is safe on many threads.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "core/support/floating_point.hpp"
#include "core/support/once.hpp"
#include "core/support/shared_caches.hpp"
#include "core/support/spin_lock.hpp"

namespace lamina::detail {

enum class CacheOwner {
    plan,     // the newest value stays whatever it weighs, since the next call is likely to need it
    process,  // the limit is strict
};

// Searched in order of last use, so that a repeated call costs one comparison and no allocation. Values are made and
// destroyed outside its lock, since either may wait for a driver.
//
// `Value::bytes()` tells what a value holds. That may grow, so all are weighed again whenever one is added.
template <class Key, class Value>
class BoundedCache final : public AnyCache {
public:
    explicit BoundedCache(CacheLimits limits, CacheOwner owner = CacheOwner::plan) : limits_(limits), owner_(owner) {}

    // `make` gives a smart pointer. Threads that ask for one key at once wait for one call of `make`. If that throws,
    // nothing is kept.
    template <class Make>
    std::shared_ptr<const Value> find_or_make(const Key& key, const Make& make) {
        std::shared_ptr<Entry> entry = entry_for(key);
        if (!entry->made.is_done()) fill(entry, make);
        const Value* value = entry->value.get();
        return {std::move(entry), value};
    }

    CacheCounts counts() const override {
        const std::lock_guard lock(mutex_);
        std::size_t bytes = 0;
        for (const auto& entry : entries_) bytes += entry->bytes();
        return {entries_.size(), bytes, limits_, hits_, misses_};
    }

    void limit_entries(std::size_t entries) {
        {
            const std::lock_guard lock(mutex_);
            limits_.entries = entries;
        }
        trim();
    }

    void trim() override {
        Entries dropped;
        const std::lock_guard lock(mutex_);
        auto entry = entries_.begin();
        for (std::size_t kept = 0, bytes = 0; entry != entries_.end() && kept < limits_.entries;) {
            const std::size_t weight = (*entry)->bytes();
            if (weight > limits_.bytes && owner_ == CacheOwner::process) {
                dropped.splice(dropped.end(), entries_, entry++);  // alone, since making room would not help
                continue;
            }
            bytes += weight;
            if (kept++ > 0 && bytes > limits_.bytes) break;
            ++entry;
        }
        dropped.splice(dropped.end(), entries_, entry, entries_.end());
    }

    void clear() override {
        Entries dropped;
        const std::lock_guard lock(mutex_);
        dropped.swap(entries_);
        hits_ = misses_ = 0;
    }

private:
    struct Entry {
        explicit Entry(Key its_key) : key(std::move(its_key)) {}
        std::size_t bytes() const { return made.is_done() ? value->bytes() : 0; }

        const Key key;
        Once made;
        std::shared_ptr<const Value> value;
    };
    using Entries = std::list<std::shared_ptr<Entry>>;

    std::shared_ptr<Entry> entry_for(const Key& key) {
        const std::lock_guard lock(mutex_);
        const auto found =
            std::find_if(entries_.begin(), entries_.end(), [&](const auto& entry) { return entry->key == key; });
        if (found == entries_.end()) {
            ++misses_;
            return entries_.emplace_front(std::make_shared<Entry>(key));
        }
        ++hits_;
        entries_.splice(entries_.begin(), entries_, found);
        return entries_.front();
    }

    template <class Make>
    [[gnu::noinline]] void fill(const std::shared_ptr<Entry>& entry, const Make& make) {
        try {
            const DefaultFloatingPoint modes;
            // Not assigned, which would release whatever half a value a fork may have left.
            entry->made.call([&] { std::construct_at(&entry->value, make()); });
        } catch (...) {
            const std::lock_guard lock(mutex_);
            entries_.remove(entry);
            throw;
        }
        trim();
        // The plan that owns this cache has grown, and may be that of a one-shot call.
        AnyCache* plans = find_shared_cache(SharedCache::plans);
        if (owner_ == CacheOwner::plan && plans != nullptr) plans->trim();
    }

    mutable SpinLock mutex_;
    Entries entries_;  // the most recently used first
    CacheLimits limits_;
    CacheOwner owner_;
    std::size_t hits_ = 0;
    std::size_t misses_ = 0;
};

// The process's cache of that name, which one file uses with one pair of types.
template <SharedCache which, class Key, class Value>
BoundedCache<Key, Value>& shared_cache() {
    return *made_once([] {
        const CacheLimits limits = shared_cache_terms[static_cast<std::size_t>(which)].limits;
        auto* cache = new BoundedCache<Key, Value>(limits, CacheOwner::process);
        enrol_shared_cache(which, *cache);
        return cache;
    });
}

}  // namespace lamina::detail
