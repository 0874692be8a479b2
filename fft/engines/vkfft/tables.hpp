// The twiddle factors and chirps that a tile's kernels look up.
#pragma once

#include "fft/engines/vkfft/launch.hpp"

namespace lamina::detail::vkfft {

// They last as long as a plan, so they come from the driver: a pool holds nothing of a plan's between calls.
class Tables {
public:
    // Blocks until they are filled, so that any queue may use them.
    Tables(const Recording& recording, const Toolchain& toolchain);

    // Those that the pass looks values up in.
    std::vector<backend::Region> for_pass(const Pass& pass) const;

private:
    backend::Region region(Slot slot) const { return {memory_[slot].get(), 0, memory_[slot]->info().size}; }
    void fill(const Recording& recording, const Toolchain& toolchain) const;

    std::vector<std::unique_ptr<backend::Memory>> memory_;  // by slot
};

}  // namespace lamina::detail::vkfft
