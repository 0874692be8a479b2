// Listing devices, so that one broken driver does not hide the others.
#include "backends/backends.hpp"

#include <lamina/errors.hpp>

#include "backends/opencl/device.hpp"
#include "core/support/message.hpp"

namespace lamina::backend::opencl {
namespace {

void add_reason(Discovery& found, const std::string& reason) {
    found.reason += (found.reason.empty() ? "" : "; ") + reason;
}

void add_device(Discovery& found, const cl::Device& native) {
    auto device = std::make_unique<OpenclDevice>(detail::message("opencl:", found.devices.size()), native);
    if (device->context().capabilities().version < 120) {
        add_reason(found, device->info().name + " is older than OpenCL 1.2");
    } else if (query<CL_DEVICE_AVAILABLE>(native) == CL_FALSE ||
               query<CL_DEVICE_COMPILER_AVAILABLE>(native) == CL_FALSE) {
        add_reason(found, device->info().name + " is not available, or has no compiler");
    } else {
        found.devices.push_back(std::move(device));
    }
}

void add_platform(Discovery& found, const cl::Platform& platform) try {
    std::vector<cl::Device> devices;
    const cl_int status = platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    if (status != CL_DEVICE_NOT_FOUND) check(status, "clGetDeviceIDs");
    if (devices.empty()) add_reason(found, "the platform " + platform.getInfo<CL_PLATFORM_NAME>() + " has no device");
    for (const cl::Device& device : devices) add_device(found, device);
} catch (const BackendError& error) {
    add_reason(found, error.what());
}

}  // namespace

// Numbers the usable devices of all platforms, in the loader's order.
Discovery discover() {
    Discovery found;
    std::vector<cl::Platform> platforms;
    const cl_int status = cl::Platform::get(&platforms);
    if (status != CL_SUCCESS && status != CL_PLATFORM_NOT_FOUND_KHR) {
        add_reason(found, "clGetPlatformIDs failed with " + status_name(status));
    } else if (platforms.empty()) {
        add_reason(found, "no OpenCL driver is installed (for the CPU, install pocl-opencl-icd)");
    }
    for (const cl::Platform& platform : platforms) add_platform(found, platform);
    return found;
}

}  // namespace lamina::backend::opencl
