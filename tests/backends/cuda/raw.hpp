// A user's own CUDA code, in few words: memory, streams and kernels through the driver API alone.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "backends/cuda/context.hpp"

namespace lamina::test::raw {

using backend::cuda::ContextGuard;
using backend::cuda::driver;
using backend::cuda::OwnedAddress;
using backend::cuda::OwnedStream;

CUcontext primary_context(int ordinal);
CUcontext current_context();

// The rest work in the current context.

OwnedAddress allocate(std::size_t bytes);
OwnedStream new_stream(unsigned flags = CU_STREAM_NON_BLOCKING);

// Blocks.
void copy(CUdeviceptr source, CUdeviceptr target, std::size_t bytes, CUstream stream);

template <class T>
OwnedAddress upload(const std::vector<T>& values) {
    OwnedAddress memory = allocate(values.size() * sizeof(T));
    copy(reinterpret_cast<CUdeviceptr>(values.data()), memory.get(), values.size() * sizeof(T), CU_STREAM_LEGACY);
    return memory;
}

template <class T>
std::vector<T> download(CUdeviceptr address, std::size_t count, CUstream stream = CU_STREAM_LEGACY) {
    std::vector<T> values(count);
    copy(address, reinterpret_cast<CUdeviceptr>(values.data()), count * sizeof(T), stream);
    return values;
}

enum class Code { ptx, cubin };
std::string compile(const std::string& source, Code code = Code::ptx);

class Module {
public:
    explicit Module(const std::string& source);

    struct Grid {
        unsigned blocks = 1;
        unsigned threads = 1;
        unsigned shared_bytes = 0;
        CUstream stream = CU_STREAM_LEGACY;
    };

    template <class... Arguments>
    CUresult launch(const char* name, Grid grid, Arguments... arguments) const {
        std::array<void*, sizeof...(Arguments)> values{&arguments...};
        return launch_with(name, grid, values.data());
    }

private:
    CUresult launch_with(const char* name, Grid grid, void** arguments) const;

    backend::cuda::OwnedModule module_;
};

}  // namespace lamina::test::raw
