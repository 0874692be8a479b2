// A CUDA device, reached through its primary context.
#pragma once

#include <atomic>

#include "backends/cuda/context.hpp"
#include "core/device/backend.hpp"

namespace lamina::backend::cuda {

class Device final : public backend::Device {
public:
    explicit Device(int ordinal);
    ~Device() override;

    const DeviceInfo& info() const override { return info_; }
    Traits traits() const override;
    Abilities abilities() override;

    std::unique_ptr<backend::Memory> allocate(std::size_t bytes, MemoryKind kind) override;
    std::unique_ptr<backend::Queue> make_queue() override;
    std::optional<std::size_t> free_memory_bytes() override;
    bool wants_bounce_buffer(const std::byte* on_host) override;

    int ordinal() const { return ordinal_; }
    CUdevice native() const { return native_; }
    int attribute(CUdevice_attribute attribute) const;
    int architecture() const;  // 80 for compute capability 8.0
    // For a block of a kernel that asks for all there is.
    std::size_t max_shared_bytes() const;
    // Whether the host may touch managed memory while kernels run. Not on Windows, WSL or some Tegra boards.
    bool shares_managed_memory() const { return attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0; }

    // The one that the runtime API uses too. It is retained at the first call, since making it takes a good part of
    // a second, and is never released.
    CUcontext context() const;

private:
    int ordinal_;
    CUdevice native_ = 0;
    DeviceInfo info_;
    mutable std::atomic<CUcontext> context_ = nullptr;
    std::unique_ptr<backend::Compiler> compiler_;
    std::unique_ptr<backend::HostRegistration> host_registration_;
    std::unique_ptr<backend::ManagedMemory> managed_memory_;
    std::unique_ptr<backend::PeerAccess> peer_access_;
};

}  // namespace lamina::backend::cuda
