// How large a benchmark's arrays are on each device.
#pragma once

#include <lamina/lamina.hpp>

namespace lamina::bench {

struct Sizes {
    Shape on_gpu;     // several times the largest L2 cache, which is under 100 MiB
    Shape elsewhere;  // small enough for the simulated driver to interpret
};

// On a GPU that is short of memory, the first axis is halved until the benchmark's arrays fit.
Shape shape_for(const Device& device, const Sizes& sizes, std::size_t element_bytes);

}  // namespace lamina::bench
