// The driver calls behind raw.hpp.
#include "tests/backends/cuda/raw.hpp"

#include <stdexcept>

#include "backends/cuda/nvrtc.hpp"

namespace lamina::test::raw {

using backend::cuda::nvrtc;

CUcontext primary_context(int ordinal) {
    CUdevice device = 0;
    driver().cuDeviceGet(&device, ordinal);
    CUcontext context = nullptr;
    driver().cuDevicePrimaryCtxRetain(&context, device);
    return context;
}

CUcontext current_context() {
    CUcontext context = nullptr;
    driver().cuCtxGetCurrent(&context);
    return context;
}

OwnedAddress allocate(std::size_t bytes) {
    OwnedAddress memory(current_context());
    driver().cuMemAlloc(memory.receiver(), bytes);
    return memory;
}

OwnedStream new_stream(unsigned flags) {
    OwnedStream stream(current_context());
    driver().cuStreamCreate(stream.receiver(), flags);
    return stream;
}

void copy(CUdeviceptr source, CUdeviceptr target, std::size_t bytes, CUstream stream) {
    driver().cuMemcpyAsync(target, source, bytes, stream);
    driver().cuStreamSynchronize(stream);
}

std::string compile(const std::string& source, Code code) {
    nvrtcProgram program = nullptr;
    nvrtc().nvrtcCreateProgram(&program, source.c_str(), "test.cu", 0, nullptr, nullptr);
    const auto output = [&](const auto& get_size, const auto& get_bytes) {
        std::size_t size = 0;
        get_size(program, &size);
        std::string bytes(size, '\0');
        get_bytes(program, bytes.data());
        return bytes;
    };
    const char* const machine = "--gpu-architecture=sm_80";
    const nvrtcResult result = nvrtc().nvrtcCompileProgram.unchecked(program, code == Code::cubin ? 1 : 0, &machine);
    const std::string log = output(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog);
    std::string image;
    if (result == NVRTC_SUCCESS) {
        image = code == Code::cubin ? output(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN)
                                    : output(nvrtc().nvrtcGetPTXSize, nvrtc().nvrtcGetPTX);
    }
    nvrtc().nvrtcDestroyProgram(&program);
    if (result != NVRTC_SUCCESS) throw std::runtime_error(log);
    return image;
}

Module::Module(const std::string& source) : module_(current_context()) {
    driver().cuModuleLoadDataEx(module_.receiver(), compile(source).c_str(), 0, nullptr, nullptr);
}

CUresult Module::launch_with(const char* name, Grid grid, void** arguments) const {
    CUfunction function = nullptr;
    driver().cuModuleGetFunction(&function, module_.get(), name);
    return driver().cuLaunchKernel.unchecked(function, grid.blocks, 1, 1, grid.threads, 1, 1, grid.shared_bytes,
                                             grid.stream, arguments, nullptr);
}

}  // namespace lamina::test::raw
