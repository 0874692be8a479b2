// Peer access between two devices.
#include <lamina/peers.hpp>

#include <lamina/errors.hpp>

#include "core/device/abilities/peer_access.hpp"
#include "core/device/device_state.hpp"
#include "core/support/message.hpp"

namespace lamina {
namespace {

// Null unless access is possible.
backend::PeerAccess* peer_access_of(std::string_view operation, const Device& device, const Device& peer) {
    const detail::DeviceState& own = detail::state_of(device, operation);
    const detail::DeviceState& other = detail::state_of(peer, operation);
    backend::PeerAccess* access = own.abilities().peer_access;
    const bool possible = access != nullptr && device != peer && own.info().backend == other.info().backend &&
                          access->can_access(other.driver());
    return possible ? access : nullptr;
}

}  // namespace

bool can_access_peer(const Device& device, const Device& peer) {
    return peer_access_of("can_access_peer", device, peer) != nullptr;
}

void enable_peer_access(const Device& device, const Device& peer) {
    constexpr std::string_view operation = "enable_peer_access";
    backend::PeerAccess* access = peer_access_of(operation, device, peer);
    if (access == nullptr)
        detail::fail<Unsupported>(operation, device.info().id, " cannot access ", peer.info().id, " as a peer");
    access->enable(detail::Access::state(peer)->driver());
}

void disable_peer_access(const Device& device, const Device& peer) {
    if (backend::PeerAccess* access = peer_access_of("disable_peer_access", device, peer)) {
        access->disable(detail::Access::state(peer)->driver());
    }
}

}  // namespace lamina
