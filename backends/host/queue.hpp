// The host's queue, which runs each piece of work at once.
#pragma once

#include "core/device/backend.hpp"

namespace lamina::backend::host {

std::unique_ptr<Queue> make_queue();

inline std::byte* address_of(Region region) {
    return region.memory != nullptr ? region.memory->info().host_address + region.offset : nullptr;
}

}  // namespace lamina::backend::host
