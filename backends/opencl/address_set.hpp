// A set of address ranges that do not overlap, which any thread may use.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>

namespace lamina::backend::opencl {

class AddressSet {
public:
    void insert(const void* start, std::size_t bytes = 1) {
        const std::lock_guard lock(mutex_);
        ends_[number(start)] = number(start) + bytes;
    }
    void erase(const void* start) {
        const std::lock_guard lock(mutex_);
        ends_.erase(number(start));
    }
    bool contains(const void* address) {
        const std::lock_guard lock(mutex_);
        const auto after = ends_.upper_bound(number(address));
        return after != ends_.begin() && number(address) < std::prev(after)->second;
    }

private:
    static std::uintptr_t number(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

    std::mutex mutex_;
    std::map<std::uintptr_t, std::uintptr_t> ends_;  // by start
};

}  // namespace lamina::backend::opencl
