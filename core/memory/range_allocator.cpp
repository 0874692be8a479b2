// Free lists by size, with bitmaps that find the next one that is not empty.
#include "core/memory/range_allocator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lamina::detail {

RangeAllocator::RangeAllocator(Fit fit) : fit_(fit) { heads_.fill(none); }

unsigned RangeAllocator::bin_of(std::size_t size) {
    if (size < bins_per_level) return static_cast<unsigned>(size);
    const auto level = static_cast<unsigned>(std::bit_width(size)) - bin_bits;
    return level * bins_per_level + static_cast<unsigned>(size >> (level - 1)) % bins_per_level;
}

RangeAllocator::Range RangeAllocator::add_slab(std::size_t slab, std::size_t slab_bytes, std::size_t bytes) {
    reserve_spare_nodes();
    const Id id = pop_spare();
    nodes_[id] = {.slab = slab, .size = slab_bytes};
    take(id, bytes);
    return range_of(id);
}

bool RangeAllocator::remove_slab(Id slab) noexcept {
    settle();
    if (!nodes_[slab].is_free || nodes_[slab].above != none) return false;
    unlink(slab);
    push_spare(slab);
    return true;
}

PoolSnapshot::Slab RangeAllocator::describe(Id slab) {
    settle();
    PoolSnapshot::Slab description{};
    for (Id id = slab; id != none; id = nodes_[id].above) {
        const Node& node = nodes_[id];
        description.bytes += node.size;
        if (node.is_free) {
            description.largest_free_bytes = std::max(description.largest_free_bytes, node.size);
        } else {
            description.used_bytes += node.size;
            ++description.live_allocations;
        }
    }
    return description;
}

RangeAllocator::Id RangeAllocator::find_and_take(std::size_t bytes) {
    settle();
    reserve_spare_nodes();
    // Any range in a higher bin is large enough, but one in the request's own bin fits more closely. That bin is
    // searched to its end only when the other choice is to call the driver.
    constexpr std::size_t quick_tries = 4;
    const unsigned bin = bin_of(bytes);
    Id id = first_fit(bin, bytes, quick_tries);
    if (id == none) id = first_above(bin);
    if (id != none && fit_ == Fit::whole && nodes_[id].size - bytes > bytes / 8) id = none;
    if (id == none) id = first_fit(bin, bytes, nodes_.size());
    if (id == none) return none;
    unlink(id);
    take(id, bytes);
    return id;
}

void RangeAllocator::settle() noexcept {
    Id range = std::exchange(just_freed_, none);
    if (range == none) return;
    if (const Id above = nodes_[range].above; above != none && nodes_[above].is_free) {
        unlink(above);
        absorb_above(range);
    }
    if (const Id below = nodes_[range].below; below != none && nodes_[below].is_free) {
        unlink(below);
        absorb_above(below);
        range = below;
    }
    link(range);
}

RangeAllocator::Id RangeAllocator::first_fit(unsigned bin, std::size_t bytes, std::size_t most_tries) const {
    for (Id id = heads_[bin]; id != none && most_tries > 0; id = nodes_[id].next, --most_tries) {
        if (nodes_[id].size >= bytes) return id;
    }
    return none;
}

RangeAllocator::Id RangeAllocator::first_above(unsigned bin) const {
    unsigned level = bin / bins_per_level;
    std::uint32_t bins = filled_bins_[level] & (~std::uint32_t{1} << bin % bins_per_level);
    if (bins == 0) {
        const std::uint64_t higher_levels = filled_levels_ & (~std::uint64_t{1} << level);
        if (higher_levels == 0) return none;
        level = static_cast<unsigned>(std::countr_zero(higher_levels));
        bins = filled_bins_[level];
    }
    return heads_[level * bins_per_level + static_cast<unsigned>(std::countr_zero(bins))];
}

void RangeAllocator::take(Id id, std::size_t bytes) noexcept {
    Node& node = nodes_[id];
    if (fit_ == Fit::split && node.size > bytes) {
        const Id rest = pop_spare();
        nodes_[rest] = {node.slab, node.offset + bytes, node.size - bytes, id, node.above};
        if (node.above != none) nodes_[node.above].below = rest;
        node.above = rest;
        node.size = bytes;
        link(rest);
    }
}

void RangeAllocator::absorb_above(Id id) noexcept {
    Node& node = nodes_[id];
    const Id absorbed = node.above;
    node.size += nodes_[absorbed].size;
    node.above = nodes_[absorbed].above;
    if (node.above != none) nodes_[node.above].below = id;
    push_spare(absorbed);
}

void RangeAllocator::link(Id id) noexcept {
    Node& node = nodes_[id];
    const unsigned bin = bin_of(node.size);
    node.is_free = true;
    node.previous = none;
    node.next = std::exchange(heads_[bin], id);
    if (node.next != none) nodes_[node.next].previous = id;
    filled_bins_[bin / bins_per_level] |= std::uint32_t{1} << bin % bins_per_level;
    filled_levels_ |= std::uint64_t{1} << bin / bins_per_level;
}

void RangeAllocator::unlink(Id id) noexcept {
    Node& node = nodes_[id];
    const unsigned bin = bin_of(node.size);
    node.is_free = false;
    (node.previous != none ? nodes_[node.previous].next : heads_[bin]) = node.next;
    if (node.next != none) nodes_[node.next].previous = node.previous;
    if (heads_[bin] != none) return;
    std::uint32_t& bins = filled_bins_[bin / bins_per_level];
    bins &= ~(std::uint32_t{1} << bin % bins_per_level);
    if (bins == 0) filled_levels_ &= ~(std::uint64_t{1} << bin / bins_per_level);
}

// Reserves two spare nodes, the most that one call needs, so that a call cannot fail half way.
void RangeAllocator::reserve_spare_nodes() {
    while (spare_ == none || nodes_[spare_].next == none) {
        nodes_.emplace_back();
        push_spare(static_cast<Id>(nodes_.size() - 1));
    }
}

RangeAllocator::Id RangeAllocator::pop_spare() noexcept { return std::exchange(spare_, nodes_[spare_].next); }

void RangeAllocator::push_spare(Id id) noexcept { nodes_[id].next = std::exchange(spare_, id); }

}  // namespace lamina::detail
