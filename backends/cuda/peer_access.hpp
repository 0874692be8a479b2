// Access from one CUDA device to another's memory.
#pragma once

#include "backends/cuda/device.hpp"
#include "core/device/abilities/peer_access.hpp"

namespace lamina::backend::cuda {

std::unique_ptr<PeerAccess> make_peer_access(const Device& device);

}  // namespace lamina::backend::cuda
