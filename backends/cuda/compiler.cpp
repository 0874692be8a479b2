// Chooses what to compile for, and runs NVRTC.
#include "backends/cuda/compiler.hpp"

#include <algorithm>
#include <array>

#include <lamina/errors.hpp>

#include "backends/cuda/image.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/prelude.cu.hpp"
#include "backends/cuda/program.hpp"
#include "core/support/message.hpp"

namespace lamina::backend::cuda {
namespace {

constexpr const char* language_option = "--std=c++17";

// Machine code where possible, since a driver older than NVRTC refuses its PTX. PTX is for a GPU newer than NVRTC.
struct CompileTarget {
    int architecture;  // 80 for compute capability 8.0
    bool is_machine_code;

    std::string option() const {
        return detail::message("--gpu-architecture=", is_machine_code ? "sm_" : "compute_", architecture);
    }
};

CompileTarget choose_target(const Device& device) {
    const int architecture = 10 * device.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                             device.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    int count = 0;
    nvrtc().nvrtcGetNumSupportedArchs(&count);
    std::vector<int> ascending(static_cast<std::size_t>(count));
    nvrtc().nvrtcGetSupportedArchs(ascending.data());
    const auto newer = std::ranges::upper_bound(ascending, architecture);
    if (newer == ascending.begin()) {
        detail::fail<Unsupported>("nvrtcCompileProgram", device.info().id, " is sm_", architecture,
                                  ", which is too old for this NVRTC; set LAMINA_NVRTC to that of CUDA 12");
    }
    return {*std::prev(newer), *std::prev(newer) == architecture};
}

class Compilation final : public Resource {
public:
    explicit Compilation(const std::string& source) {
        nvrtc().nvrtcCreateProgram(&program_, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
    }
    ~Compilation() override { nvrtc().nvrtcDestroyProgram.unchecked(&program_); }

    std::vector<std::byte> build(CompileTarget target) {
        const std::string architecture = target.option();
        const std::array options{architecture.c_str(), language_option};
        const nvrtcResult result =
            nvrtc().nvrtcCompileProgram.unchecked(program_, static_cast<int>(options.size()), options.data());
        if (result != NVRTC_SUCCESS) {
            const std::vector<std::byte> log = output(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog);
            throw CompileError(detail::message("nvrtcCompileProgram failed with ", nvrtc().error_name.unchecked(result),
                                               ":\n", log.empty() ? "" : reinterpret_cast<const char*>(log.data())));
        }
        std::vector<std::byte> ptx = output(nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
        if (!target.is_machine_code) return ptx;
        return with_declarations(output(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN), ptx);
    }

private:
    std::vector<std::byte> output(const Function<nvrtcResult(nvrtcProgram, std::size_t*)>& get_size,
                                  const Function<nvrtcResult(nvrtcProgram, char*)>& get_bytes) const {
        std::size_t size = 0;
        get_size(program_, &size);
        std::vector<std::byte> bytes(size);
        if (size > 0) get_bytes(program_, reinterpret_cast<char*>(bytes.data()));
        return bytes;
    }

    nvrtcProgram program_ = nullptr;
};

LaunchLimits query_limits(const Device& device) {
    const auto of = [&](CUdevice_attribute attribute) { return device.attribute(attribute); };
    return {.max_blocks = {of(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X), of(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                           of(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
            .max_threads = {of(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X), of(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                            of(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
            .max_threads_per_block = of(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            .shared_bytes = device.max_shared_bytes(),
            .multiprocessors = of(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
}

class NvrtcCompiler final : public Compiler {
public:
    explicit NvrtcCompiler(const Device& device) : device_(device), limits_(query_limits(device)) {}

    std::string_view prelude() const override { return embedded::cuda_prelude; }
    LaunchLimits limits() const override { return limits_; }
    bool reports_occupancy() const override { return true; }

    std::string identity() const override {
        int major = 0;
        int minor = 0;
        nvrtc().nvrtcVersion(&major, &minor);
        return detail::message(device_.info().name, ", driver ", driver().version, ", NVRTC ", major, '.', minor, ' ',
                               choose_target(device_).option(), ' ', language_option);
    }

    std::unique_ptr<Program> compile(const std::string& source) override {
        return load(Compilation(source).build(choose_target(device_)));
    }

    std::unique_ptr<Program> load(std::span<const std::byte> binary) override { return load_program(device_, binary); }

private:
    const Device& device_;
    LaunchLimits limits_;
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(const Device& device) { return std::make_unique<NvrtcCompiler>(device); }

}  // namespace lamina::backend::cuda
