// Hands out ranges of slabs in O(1), by two-level segregated fit. It knows offsets alone, and no device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <lamina/pool.hpp>

namespace lamina::detail {

class RangeAllocator {
public:
    enum class Fit {
        split,  // cut a range to size, and join free neighbours
        whole,  // a range is a whole slab, at most an eighth larger than asked
    };

    using Id = std::uint32_t;

    struct Range {
        Id id;
        std::size_t slab;  // the caller's number for it
        std::size_t offset;
        std::size_t size;
    };

    explicit RangeAllocator(Fit fit);

    // Takes the first `bytes` of a new slab. The range's id also names the slab, for as long as the slab is here.
    Range add_slab(std::size_t slab, std::size_t slab_bytes, std::size_t bytes);
    // Does nothing, and returns false, unless the slab is wholly free.
    bool remove_slab(Id slab) noexcept;
    PoolSnapshot::Slab describe(Id slab);

    // Offsets are sums of the sizes asked for, so they are aligned if those are. `bytes` is not zero.
    std::optional<Range> allocate(std::size_t bytes) {
        const bool fits_again = just_freed_ != none && nodes_[just_freed_].size == bytes;
        const Id id = fits_again ? std::exchange(just_freed_, none) : find_and_take(bytes);
        return id != none ? std::optional(range_of(id)) : std::nullopt;
    }
    void free(Id range) noexcept {
        if (just_freed_ != none) settle();
        just_freed_ = range;
    }

private:
    static constexpr Id none = ~Id{0};
    // A level is a power of two, cut into bins of equal width.
    static constexpr unsigned bin_bits = 5;
    static constexpr unsigned bins_per_level = 1U << bin_bits;
    static constexpr unsigned levels = 64;

    struct Node {
        std::size_t slab = 0;
        std::size_t offset = 0;
        std::size_t size = 0;
        Id below = none;  // neighbours in the slab
        Id above = none;
        Id previous = none;  // neighbours in the bin, or among the spare nodes
        Id next = none;
        bool is_free = false;
    };

    static unsigned bin_of(std::size_t size);
    Id first_fit(unsigned bin, std::size_t bytes, std::size_t most_tries) const;
    Id first_above(unsigned bin) const;
    Range range_of(Id id) const { return {id, nodes_[id].slab, nodes_[id].offset, nodes_[id].size}; }
    Id find_and_take(std::size_t bytes);
    void take(Id id, std::size_t bytes) noexcept;
    void settle() noexcept;
    void absorb_above(Id id) noexcept;
    void link(Id id) noexcept;
    void unlink(Id id) noexcept;
    void reserve_spare_nodes();
    Id pop_spare() noexcept;
    void push_spare(Id id) noexcept;

    Fit fit_;
    std::vector<Node> nodes_;
    Id spare_ = none;
    // The range freed last is joined to its neighbours only at the next call, which often asks for that size again.
    Id just_freed_ = none;
    std::uint64_t filled_levels_ = 0;
    std::array<std::uint32_t, levels> filled_bins_{};
    std::array<Id, levels * bins_per_level> heads_;
};

}  // namespace lamina::detail
