// The one type of cache: it is bounded in bytes, drops what was used least recently, and is safe on many threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

namespace lamina::detail {

struct CacheLimits {
    std::size_t bytes = 0;
    std::size_t entries = std::numeric_limits<std::size_t>::max();
};

// Searched in order of last use, so that a repeated call costs one comparison and no allocation. Values are made and
// destroyed outside its lock, since either may wait for a driver.
//
// `Value::bytes()` tells what a value holds. That may grow, so all are weighed again whenever one is added. The newest
// stays whatever it weighs, since the next call is likely to need it.
template <class Key, class Value>
class BoundedCache {
public:
    struct Counts {
        std::size_t entries = 0;
        std::size_t bytes = 0;
        CacheLimits limits;
        std::size_t hits = 0;
        std::size_t misses = 0;
    };

    explicit BoundedCache(CacheLimits limits) : limits_(limits) {}

    // `make` gives a smart pointer. Threads that ask for one key at once wait for one call of `make`. If that throws,
    // nothing is kept.
    template <class Make>
    std::shared_ptr<const Value> find_or_make(const Key& key, const Make& make) {
        std::shared_ptr<Entry> entry = entry_for(key);
        if (!entry->is_ready.load(std::memory_order_acquire)) fill(entry, make);
        const Value* value = entry->value.get();
        return {std::move(entry), value};
    }

    Counts counts() const {
        const std::lock_guard lock(mutex_);
        std::size_t bytes = 0;
        for (const auto& entry : entries_) bytes += entry->bytes();
        return {entries_.size(), bytes, limits_, hits_, misses_};
    }

    void limit_entries(std::size_t entries) {
        Entries dropped;
        const std::lock_guard lock(mutex_);
        limits_.entries = entries;
        dropped = beyond_limits();
    }

    void clear() {
        Entries dropped;
        const std::lock_guard lock(mutex_);
        dropped.swap(entries_);
        hits_ = misses_ = 0;
    }

private:
    struct Entry {
        explicit Entry(Key its_key) : key(std::move(its_key)) {}
        std::size_t bytes() const { return is_ready.load(std::memory_order_acquire) ? value->bytes() : 0; }

        const Key key;
        std::mutex mutex;
        std::atomic<bool> is_ready = false;
        std::shared_ptr<const Value> value;
    };
    using Entries = std::vector<std::shared_ptr<Entry>>;

    std::shared_ptr<Entry> entry_for(const Key& key) {
        const std::lock_guard lock(mutex_);
        const auto found =
            std::find_if(entries_.begin(), entries_.end(), [&](const auto& entry) { return entry->key == key; });
        if (found == entries_.end()) {
            ++misses_;
            return *entries_.insert(entries_.begin(), std::make_shared<Entry>(key));
        }
        ++hits_;
        std::rotate(entries_.begin(), found, found + 1);
        return entries_.front();
    }

    template <class Make>
    void fill(const std::shared_ptr<Entry>& entry, const Make& make) {
        Entries dropped;
        const std::lock_guard making(entry->mutex);
        if (entry->value) return;
        try {
            entry->value = make();
        } catch (...) {
            const std::lock_guard lock(mutex_);
            std::erase(entries_, entry);
            throw;
        }
        entry->is_ready.store(true, std::memory_order_release);
        const std::lock_guard lock(mutex_);
        dropped = beyond_limits();
    }

    Entries beyond_limits() {
        std::size_t kept = 0;
        for (std::size_t bytes = 0; kept < std::min(entries_.size(), limits_.entries); ++kept) {
            bytes += entries_[kept]->bytes();
            if (kept > 0 && bytes > limits_.bytes) break;
        }
        Entries dropped(entries_.begin() + static_cast<std::ptrdiff_t>(kept), entries_.end());
        entries_.resize(kept);
        return dropped;
    }

    mutable std::mutex mutex_;
    Entries entries_;  // the most recently used first
    CacheLimits limits_;
    std::size_t hits_ = 0;
    std::size_t misses_ = 0;
};

}  // namespace lamina::detail
