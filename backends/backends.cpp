// The list of backends in this build. A new backend is a new folder and a line here.
#include "backends/host/discovery.hpp"
#include "core/device/registry.hpp"
#ifdef LAMINA_WITH_OPENCL
#include "backends/opencl/discovery.hpp"
#endif
#ifdef LAMINA_WITH_CUDA
#include "backends/cuda/discovery.hpp"
#endif

namespace lamina::detail {

std::span<const BuiltBackend> built_backends() {
    static constexpr BuiltBackend list[] = {
        {Backend::host, backend::host::discover, backend::host::wrap_handle},
#ifdef LAMINA_WITH_OPENCL
        {Backend::opencl, backend::opencl::discover, backend::opencl::wrap_handle},
#endif
#ifdef LAMINA_WITH_CUDA
        {Backend::cuda, backend::cuda::discover, backend::cuda::wrap_handle},
#endif
    };
    return list;
}

}  // namespace lamina::detail
