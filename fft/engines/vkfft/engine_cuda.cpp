// Offers the engine to CUDA devices.
#include "core/device/device_state.hpp"
#include "fft/engines/vkfft/engine.hpp"

namespace lamina::detail::vkfft {

std::unique_ptr<FftEngine> make_cuda_engine(DeviceState& device) {
    if (device.info().backend != Backend::cuda) return nullptr;
    return make_engine(device, cuda_target(device.abilities().compiler->limits()), record_cuda);
}

}  // namespace lamina::detail::vkfft
