// A small cache that drops what was used least recently, and is safe to use from many threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace lamina::detail::planner {

// Searched in order of last use, so that a repeated call costs one comparison and no allocation. Values are made and
// destroyed outside its lock, since either may wait for a driver.
template <class Key, class Value>
class BoundedCache {
public:
    struct Counts {
        std::size_t size = 0;
        std::size_t capacity = 0;
        std::size_t hits = 0;
        std::size_t misses = 0;
    };

    explicit BoundedCache(std::size_t capacity) : capacity_(capacity) {}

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
        return {entries_.size(), capacity_, hits_, misses_};
    }

    void set_capacity(std::size_t capacity) {
        Entries dropped;
        const std::lock_guard lock(mutex_);
        capacity_ = capacity;
        dropped = beyond_capacity();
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

        const Key key;
        std::mutex mutex;
        std::atomic<bool> is_ready = false;
        std::shared_ptr<const Value> value;
    };
    using Entries = std::vector<std::shared_ptr<Entry>>;

    std::shared_ptr<Entry> entry_for(const Key& key) {
        Entries dropped;
        const std::lock_guard lock(mutex_);
        const auto found =
            std::find_if(entries_.begin(), entries_.end(), [&](const auto& entry) { return entry->key == key; });
        if (found != entries_.end()) {
            ++hits_;
            std::rotate(entries_.begin(), found, found + 1);
            return entries_.front();
        }
        ++misses_;
        auto entry = std::make_shared<Entry>(key);
        entries_.insert(entries_.begin(), entry);
        dropped = beyond_capacity();
        return entry;
    }

    template <class Make>
    void fill(const std::shared_ptr<Entry>& entry, const Make& make) {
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
    }

    Entries beyond_capacity() {
        Entries dropped;
        for (; entries_.size() > capacity_; entries_.pop_back()) dropped.push_back(std::move(entries_.back()));
        return dropped;
    }

    mutable std::mutex mutex_;
    Entries entries_;  // the most recently used first
    std::size_t capacity_;
    std::size_t hits_ = 0;
    std::size_t misses_ = 0;
};

}  // namespace lamina::detail::planner
