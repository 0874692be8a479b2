// Allocates the tables, and replays the part of a recording that fills them.
#include "fft/engines/vkfft/tables.hpp"

#include <lamina/errors.hpp>

#include "core/queue/queue_state.hpp"
#include "core/support/log.hpp"

namespace lamina::detail::vkfft {
namespace {

std::unique_ptr<backend::Memory> allocate_table(DeviceState& device, std::size_t bytes) {
    auto memory = device.driver().allocate(bytes, MemoryKind::device);
    if (!memory) fail<OutOfMemory>("VkFFT", "no room for a table of ", bytes, " bytes on ", device.info().id);
    log_line("allocated ", bytes, " bytes for a table of VkFFT on ", device.info().id);
    return memory;
}

}  // namespace

Tables::Tables(const Recording& recording, const Toolchain& toolchain) : memory_(recording.slot_bytes.size()) {
    for (Slot slot = first_table_slot; slot < memory_.size(); ++slot) {
        if (const std::size_t bytes = recording.slot_bytes[slot])
            memory_[slot] = allocate_table(toolchain.device, bytes);
    }
    if (!recording.setup.empty()) fill(recording, toolchain);
}

std::vector<backend::Region> Tables::for_pass(const Pass& pass) const {
    std::vector<backend::Region> regions;
    for (const Slot slot : std::span(pass.arguments).subspan(2)) regions.push_back(region(slot));
    return regions;
}

void Tables::fill(const Recording& recording, const Toolchain& toolchain) const {
    std::vector<TileLaunch> launches;
    // Destroyed before the launches, and waits for its work then, even if one of them has failed.
    const Queue own_queue(toolchain.device.handle());
    backend::Queue& queue = state_of(own_queue, "VkFFT").driver();
    for (const auto& command : recording.setup) {
        if (const auto* upload = std::get_if<Upload>(&command)) {
            queue.write(upload->bytes, {memory_[upload->table].get(), 0, upload->bytes.size()});
            continue;
        }
        const Pass& pass = std::get<Pass>(command);
        launches.emplace_back(toolchain, pass, Extensions{}, walk_over({}), 1, for_pass(pass))
            .enqueue(queue, {region(pass.source())}, {region(pass.target())});
    }
    own_queue.finish();
}

}  // namespace lamina::detail::vkfft
