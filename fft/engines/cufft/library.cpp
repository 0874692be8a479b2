// Chooses and loads cuFFT, and puts its error codes into words.
#include "fft/engines/cufft/library.hpp"

#include <array>
#include <string>
#include <vector>

#include <lamina/errors.hpp>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/releases.hpp"

namespace lamina::detail::cufft {
namespace {

// CUDA 12 comes with cuFFT 11, and CUDA 13 with cuFFT 12.
std::vector<std::string> cufft_file_names() {
    std::vector<std::string> names;
    for (const int major : backend::cuda::releases_to_try())
        names.push_back("libcufft.so." + std::to_string(major - 1));
    return names;
}

// By number, since each release's header leaves out some codes of the other.
constexpr std::array result_names{"SUCCESS",
                                  "INVALID_PLAN",
                                  "ALLOC_FAILED",
                                  "INVALID_TYPE",
                                  "INVALID_VALUE",
                                  "INTERNAL_ERROR",
                                  "EXEC_FAILED",
                                  "SETUP_FAILED",
                                  "INVALID_SIZE",
                                  "UNALIGNED_DATA",
                                  "INCOMPLETE_PARAMETER_LIST",
                                  "INVALID_DEVICE",
                                  "PARSE_ERROR",
                                  "NO_WORKSPACE",
                                  "NOT_IMPLEMENTED",
                                  "LICENSE_ERROR",
                                  "NOT_SUPPORTED",
                                  "MISSING_DEPENDENCY",
                                  "NVRTC_FAILURE",
                                  "NVJITLINK_FAILURE",
                                  "NVSHMEM_FAILURE"};

}  // namespace

const Library& library() {
    static const Library* const table = new Library{backend::cuda::SharedLibrary("LAMINA_CUFFT", cufft_file_names())};
    return *table;
}

}  // namespace lamina::detail::cufft

template <>
void lamina::backend::cuda::throw_failure(cufftResult result, const char* call) {
    const auto& names = detail::cufft::result_names;
    const auto code = static_cast<std::size_t>(result);
    const std::string name = code < names.size() ? std::string("CUFFT_") + names[code] : "an unknown error";
    const std::string message = std::string(call) + " failed with " + name + " (" + std::to_string(code) + ")";
    if (result == CUFFT_ALLOC_FAILED) throw OutOfMemory(message + ": cuFFT found no room for its tables");
    const std::optional<std::string> cause = describe_sticky_error();
    throw BackendError(cause ? message + ", and " + *cause : message);
}
