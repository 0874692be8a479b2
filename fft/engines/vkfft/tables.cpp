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

Tables::Tables(const Recording& recording, const Tile& tile, Workshop& workshop)
    : memory_(recording.slot_bytes.size()) {
    for (Slot slot = first_table_slot; slot < memory_.size(); ++slot) {
        if (const std::size_t bytes = recording.slot_bytes[slot])
            memory_[slot] = allocate_table(workshop.device, bytes);
    }
    if (!recording.setup.empty()) fill(recording, tile, workshop);
}

std::vector<backend::Region> Tables::for_pass(const Pass& pass) const {
    std::vector<backend::Region> regions;
    for (const Slot slot : std::span(pass.arguments).subspan(2)) regions.push_back(region(slot));
    return regions;
}

void Tables::fill(const Recording& recording, const Tile& tile, Workshop& workshop) const {
    std::vector<TileLaunch> launches;
    // Destroyed before the launches, and waits for its work then, even if one of them has failed.
    const Queue own_queue(workshop.device.handle());
    backend::Queue& queue = state_of(own_queue, "VkFFT").driver();
    for (const auto& command : recording.setup) {
        if (const auto* upload = std::get_if<Upload>(&command)) {
            queue.write(upload->bytes, {memory_[upload->table].get(), 0, upload->bytes.size()});
            continue;
        }
        const Pass& pass = std::get<Pass>(command);
        launches.push_back({.kernel = workshop.kernels.find_or_build(pass.kernel, std::nullopt, tile),
                            .launch = pass.launch,
                            .walk = walk_over({}),
                            .tables = for_pass(pass),
                            .scale = {}});
        launches.back().enqueue(queue, {region(pass.source())}, {region(pass.target())},
                                workshop.device.info().base_alignment);
    }
    own_queue.finish();
}

}  // namespace lamina::detail::vkfft
