// Turns access between two primary contexts on and off.
#include "backends/cuda/peer_access.hpp"

namespace lamina::backend::cuda {
namespace {

class ContextPeers final : public PeerAccess {
public:
    explicit ContextPeers(const Device& device) : device_(device) {}

    bool can_access(const backend::Device& peer) const override {
        int can = 0;
        driver().cuDeviceCanAccessPeer(&can, device_.native(), static_cast<const Device&>(peer).native());
        return can != 0;
    }

    void enable(backend::Device& peer) override {
        const ContextGuard guard(device_.context());
        const CUresult result = driver().cuCtxEnablePeerAccess.unchecked(static_cast<Device&>(peer).context(), 0);
        if (result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) driver().cuCtxEnablePeerAccess.check(result);
    }

    void disable(backend::Device& peer) override {
        const ContextGuard guard(device_.context());
        const CUresult result = driver().cuCtxDisablePeerAccess.unchecked(static_cast<Device&>(peer).context());
        if (result != CUDA_ERROR_PEER_ACCESS_NOT_ENABLED) driver().cuCtxDisablePeerAccess.check(result);
    }

private:
    const Device& device_;
};

}  // namespace

std::unique_ptr<PeerAccess> make_peer_access(const Device& device) { return std::make_unique<ContextPeers>(device); }

}  // namespace lamina::backend::cuda
