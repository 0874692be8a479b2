// Loads a module, and finds its kernels.
#include "backends/cuda/program.hpp"

#include <array>

#include <lamina/errors.hpp>

#include "backends/cuda/image.hpp"
#include "backends/cuda/kernel.hpp"
#include "core/support/message.hpp"

namespace lamina::backend::cuda {
namespace {

// The driver gives no count, but refuses the first index past the end.
ParameterSizes query_parameter_sizes(const Driver::GetParameterInfo& get_info, CUfunction function) {
    for (ParameterSizes sizes;;) {
        std::size_t offset = 0;
        std::size_t bytes = 0;
        const CUresult result = get_info.unchecked(function, sizes.size(), &offset, &bytes);
        if (result == CUDA_ERROR_INVALID_VALUE) return sizes;
        get_info.check(result);
        sizes.push_back(bytes);
    }
}

std::optional<std::vector<Parameter>> parameters_of(const std::optional<ParameterSizes>& sizes,
                                                    FloatingParameters floating) {
    if (!sizes) return std::nullopt;
    floating.resize(sizes->size());
    std::vector<Parameter> parameters;
    for (const std::size_t bytes : *sizes) {
        const std::optional<bool> is_floating = floating[parameters.size()];
        // CUDA does not tell a pointer from an integer of its size.
        const bool may_be_pointer = bytes == sizeof(CUdeviceptr) && is_floating != true;
        parameters.push_back({may_be_pointer ? std::nullopt : std::optional(false), bytes, is_floating});
    }
    return parameters;
}

bool blames_the_image(CUresult result) {
    return result == CUDA_ERROR_INVALID_IMAGE || result == CUDA_ERROR_INVALID_PTX ||
           result == CUDA_ERROR_INVALID_SOURCE || result == CUDA_ERROR_NO_BINARY_FOR_GPU ||
           result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
}

class ModuleProgram final : public Program {
public:
    ModuleProgram(const Device& device, std::span<const std::byte> image)
        : device_(device), image_(image.begin(), image.end()), module_(device.context()) {
        image_.push_back(std::byte{0});  // PTX must end with one
        std::string log(8192, '\0');
        std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
        std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size())};

        const ContextGuard guard(device.context());
        const auto& load = driver().cuModuleLoadDataEx;
        const CUresult result =
            load.unchecked(module_.receiver(), image_.data(), options.size(), options.data(), values.data());
        if (blames_the_image(result))
            throw CompileError(describe_failure(result, "cuModuleLoadDataEx") + '\n' + log.c_str());
        if (result == CUDA_ERROR_OUT_OF_MEMORY) {
            throw OutOfMemory(describe_failure(result, "cuModuleLoadDataEx") + "; Pool::trim may make room");
        }
        load.check(result);
    }

    std::unique_ptr<Kernel> kernel(const std::string& name) override {
        const ContextGuard guard(module_.context());
        CUfunction function = nullptr;
        const CUresult result = driver().cuModuleGetFunction.unchecked(&function, module_.get(), name.c_str());
        if (result == CUDA_ERROR_NOT_FOUND) return nullptr;
        driver().cuModuleGetFunction.check(result);
        const auto& get_info = driver().get_parameter_info;
        const auto sizes = get_info ? query_parameter_sizes(*get_info, function) : parameter_sizes_in(image_, name);
        return make_kernel(device_, function, parameters_of(sizes, floating_parameters_in(image_, name)));
    }

    std::vector<std::byte> binary() const override { return {image_.begin(), image_.end() - 1}; }

private:
    const Device& device_;
    std::vector<std::byte> image_;
    OwnedModule module_;
};

}  // namespace

std::unique_ptr<Program> load_program(const Device& device, std::span<const std::byte> image) {
    if (is_cut_short(image))
        detail::fail<CompileError>("cuModuleLoadDataEx", "the binary is cut short at ", image.size(), " bytes");
    return std::make_unique<ModuleProgram>(device, image);
}

}  // namespace lamina::backend::cuda
