// Offers the engine to OpenCL devices.
#include "backends/opencl/device.hpp"
#include "core/device/device_state.hpp"
#include "fft/engines/vkfft/engine.hpp"

namespace lamina::detail::vkfft {

std::unique_ptr<FftEngine> make_opencl_engine(DeviceState& device) {
    using namespace backend::opencl;
    if (device.info().backend != Backend::opencl || device.abilities().compiler == nullptr) return nullptr;

    const cl::Device& native = static_cast<OpenclDevice&>(device.driver()).context().device();
    const cl::Platform platform(query<CL_DEVICE_PLATFORM>(native));
    const std::string name = query<CL_PLATFORM_NAME>(platform, "clGetPlatformInfo");
    const std::string version = query<CL_PLATFORM_VERSION>(platform, "clGetPlatformInfo");
    const OpenclDriver driver{name, version, query<CL_DEVICE_VENDOR_ID>(native), device.info().is_cpu};
    if (miscompiles_vkfft(driver)) return nullptr;
    return make_engine(device, opencl_target(device.abilities().compiler->limits(), driver), record_opencl);
}

}  // namespace lamina::detail::vkfft
