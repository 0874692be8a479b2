// The buffers that the exchanges of one call borrow from the pools.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "fft/mpi/boxes.hpp"

namespace lamina::detail::distributed {

// Memory that both the device and MPI can reach.
struct MessageBuffer {
    Buffer buffer;
    std::span<std::byte> bytes;
};

// Two rounds are under way at once, so there are two of most buffers. All have the same size.
struct Workspace {
    // `pinned` is used only if MPI cannot reach the memory of `pool`.
    Workspace(const Pool& pool, const Pool& pinned, Index buffer_elements, Index element_size);

    // A view of complex elements in C order, starting `byte_offset` into the buffer.
    View packed(const Buffer& buffer, const Shape& shape, std::size_t byte_offset = 0) const;

    Index element_bytes;
    std::array<Buffer, 2> pieces;
    std::array<MessageBuffer, 2> outgoing;
    std::array<MessageBuffer, 2> incoming;
    // Device memory in which a round's messages are packed together, so that one transfer moves them to or from the
    // host. Empty on the host device, where they are packed straight into a message buffer.
    Buffer staging;
};

// The bytes of a contiguous view that the host can address.
std::span<std::byte> host_bytes(const View& view);

}  // namespace lamina::detail::distributed
