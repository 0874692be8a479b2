// Counting the bytes of a plan's tables as it is built, so that the caches know what it weighs.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace lamina::detail::cpu {

// What this thread has taken for tables, less what it has given back. Only differences mean anything.
inline thread_local std::size_t table_bytes_taken = 0;

template <class T>
struct TableAllocator {
    using value_type = T;

    TableAllocator() = default;
    template <class Other>
    explicit TableAllocator(const TableAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) {
        T* table = std::allocator<T>().allocate(count);
        table_bytes_taken += count * sizeof(T);
        return table;
    }
    void deallocate(T* table, std::size_t count) noexcept {
        table_bytes_taken -= count * sizeof(T);
        std::allocator<T>().deallocate(table, count);
    }
    bool operator==(const TableAllocator& other) const = default;
};

// For whatever a plan keeps that grows with the length.
template <class T>
using Table = std::vector<T, TableAllocator<T>>;

// Made before a plan is built, and read after it.
class TableTally {
public:
    std::size_t bytes() const { return table_bytes_taken - at_start_ + allowance_for_the_rest; }

private:
    static constexpr std::size_t allowance_for_the_rest = 16 << 10;

    std::size_t at_start_ = table_bytes_taken;
};

}  // namespace lamina::detail::cpu
