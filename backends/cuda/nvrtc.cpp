// Chooses and loads NVRTC.
#include "backends/cuda/nvrtc.hpp"

#include <string>
#include <vector>

#include <lamina/errors.hpp>

#include "backends/cuda/releases.hpp"
#include "core/support/message.hpp"

namespace lamina::backend::cuda {
namespace {

const Nvrtc* load_nvrtc() {
    std::vector<std::string> names;
    for (const int major : releases_to_try()) names.push_back(detail::message("libnvrtc.so.", major));
    const auto* table = new Nvrtc{SharedLibrary("LAMINA_NVRTC", names)};

    // NVRTC opens libnvrtc-builtins by name alone, which fails unless that is loaded or on the system's search path.
    int major = 0;
    int minor = 0;
    table->nvrtcVersion.unchecked(&major, &minor);
    table->library.load_neighbour(detail::message("libnvrtc-builtins.so.", major, '.', minor));
    return table;
}

}  // namespace

const Nvrtc& nvrtc() {
    static const Nvrtc* const table = load_nvrtc();
    return *table;
}

template <>
void throw_failure(nvrtcResult result, const char* call) {
    throw BackendError(std::string(call) + " failed with " + nvrtc().error_name.unchecked(result) + " (" +
                       std::to_string(result) + ")");
}

}  // namespace lamina::backend::cuda
