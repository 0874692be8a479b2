// VkFFT's kernels on one device: built once for all the plans that share them, and launched over tiles.
#pragma once

#include <optional>
#include <span>

#include "core/device/device_state.hpp"
#include "core/support/bounded_cache.hpp"
#include "fft/engines/vkfft/kernel_source.hpp"

namespace lamina::detail::vkfft {

struct BuiltKernel {
    std::shared_ptr<backend::Program> program;
    std::unique_ptr<backend::Kernel> kernel;
};

class KernelCache {
public:
    explicit KernelCache(DeviceState& device) : device_(device) {}

    // Of walking_program(source, scale). `tile` names it in the log.
    std::shared_ptr<const BuiltKernel> find_or_build(const KernelSource& source, std::optional<Precision> scale,
                                                     const Tile& tile);

private:
    DeviceState& device_;
    planner::BoundedCache<std::string, BuiltKernel> kernels_{128};
};

// A pass that is ready to run on any memory.
struct TileLaunch {
    std::shared_ptr<const BuiltKernel> kernel;
    Launch launch;  // with a block along z for each tile
    Index max_tiles_in_launch = 1;
    TileWalk walk;
    std::vector<backend::Region> tables;
    std::vector<std::byte> scale;  // the argument's bytes; empty if the kernel does not scale

    // The walk starts at each operand's origin.
    void enqueue(backend::Queue& queue, const Operand& source, const Operand& target, std::size_t alignment) const;
};

}  // namespace lamina::detail::vkfft
