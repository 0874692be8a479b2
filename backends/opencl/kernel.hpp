// One kernel of a built program.
#pragma once

#include <atomic>

#include "backends/opencl/context.hpp"
#include "core/device/abilities/compiler.hpp"

namespace lamina::backend::opencl {

// The first launch of any kernel of one program.
struct FirstLaunch {
    std::atomic<bool> is_wanted = false;  // the next launch is to set `event`
    mutable std::mutex mutex;
    cl::Event event;
};

std::unique_ptr<Kernel> make_kernel(const Context& context, cl::Kernel kernel, FirstLaunch& first_launch);

}  // namespace lamina::backend::opencl
