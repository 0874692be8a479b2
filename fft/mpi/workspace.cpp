// Lays the buffers out in one allocation from each pool.
#include "fft/mpi/workspace.hpp"

#include <lamina/detail/host_memory.hpp>

#include "core/support/arithmetic.hpp"

namespace lamina::detail::distributed {

Workspace::Workspace(const Pool& pool, const Pool& pinned, Index buffer_elements, Index element_size)
    : element_bytes(element_size) {
    const DeviceInfo& device = pool.device().info();
    const bool is_host = device.backend == Backend::host;
    const auto size = round_up<std::size_t>(buffer_elements * element_bytes, device.base_alignment);

    const Buffer memory = pool.allocate((is_host ? 6 : 3) * size);
    const Buffer messages = is_host ? memory.view(2 * size) : pinned.allocate(4 * size);
    const auto message_buffer = [&](std::size_t index) {
        const Buffer buffer = messages.view(index * size, size);
        return MessageBuffer{buffer, host_bytes(packed(buffer, {buffer_elements}))};
    };
    pieces = {memory.view(0, size), memory.view(size, size)};
    outgoing = {message_buffer(0), message_buffer(1)};
    incoming = {message_buffer(2), message_buffer(3)};
    if (!is_host) staging = memory.view(2 * size);
}

View Workspace::packed(const Buffer& buffer, const Shape& shape, std::size_t byte_offset) const {
    return make_view(buffer, shape, {}, byte_offset, {element_bytes, element_bytes / 2});
}

std::span<std::byte> host_bytes(const View& view) {
    return {host_elements(view), static_cast<std::size_t>(element_count(view.layout.shape) * view.layout.element_size)};
}

}  // namespace lamina::detail::distributed
