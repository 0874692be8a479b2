// What a repeated call asks of its views, in a few instructions each.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lamina/detail/view.hpp>

#include "core/layout/extent.hpp"
#include "core/memory/block.hpp"

namespace lamina::detail {

// The shape and strides of a view that has elements and has passed a call's checks. Whatever follows from those alone
// need not be checked again for a view that matches.
class KnownLayout {
public:
    explicit KnownLayout(const Layout& layout) : layout_(layout), span_(byte_span(layout)) {
        span_ = {span_.begin - layout.offset, span_.end - layout.offset};
    }

    // At any offset.
    bool matches(const Layout& other) const {
        const std::size_t rank = layout_.shape.size();
        if (other.shape.size() != rank || other.element_size != layout_.element_size) return false;
        for (std::size_t axis = 0; axis < rank; ++axis) {
            if (other.shape.begin()[axis] != layout_.shape.begin()[axis]) return false;
            if (other.strides.begin()[axis] != layout_.strides.begin()[axis]) return false;
        }
        return true;
    }

    // Whether all of `other` lies before or after all of this, when it starts `distance` bytes later.
    bool is_clear_of(const KnownLayout& other, Index distance) const {
        return span_.end <= other.span_.begin + distance || other.span_.end + distance <= span_.begin;
    }

private:
    Layout layout_;
    ByteSpan span_;  // counted from element (0, ..., 0)
};

// Of element (0, ..., 0) of a view that has elements. Null if the handle is empty or of another device than `host`.
inline std::byte* address_on(const DeviceState& host, const View& view) {
    const BufferState& buffer = Access::state(view.buffer);
    if (!buffer.block || &buffer.block->device != &host) return nullptr;
    const backend::Region& region = buffer.block->region;
    return region.memory->info().host_address + region.offset + buffer.offset + view.layout.offset;
}

// Of a view that has elements: whether the handle is not empty, and is of that device and visible to it.
inline bool is_within_reach_of(const DeviceState& device, const View& view) {
    const Block* block = Access::state(view.buffer).block.get();
    return block != nullptr && &block->device == &device && block->region.memory->info().device_visible;
}

// Of a handle that is not empty.
inline bool is_read_only(const View& view) { return Access::state(view.buffer).block->is_read_only; }

// The two need not lie in one allocation.
inline Index bytes_between(const std::byte* from, const std::byte* to) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from));
}

}  // namespace lamina::detail
