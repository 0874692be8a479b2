// Lists the driver's devices, or says why there are none.
#include "backends/backends.hpp"

#include <lamina/errors.hpp>

#include "backends/cuda/device.hpp"

namespace lamina::backend::cuda {

Discovery discover() try {
    int count = 0;
    driver().cuDeviceGetCount(&count);
    Discovery found;
    for (int ordinal = 0; ordinal < count; ++ordinal) found.devices.push_back(std::make_unique<Device>(ordinal));
    if (count == 0) found.reason = "the driver finds no GPU";
    return found;
} catch (const Error& error) {
    return {{}, std::string("the NVIDIA driver cannot be used: ") + error.what()};
}

}  // namespace lamina::backend::cuda
