// Stands in for mkl.cpp where MKL is not installed.
#include "bench/fft/contestants.hpp"

namespace lamina::bench {

ContestantPointer mkl_contestant(const Workload& /*workload*/, const Arena& /*arena*/, int /*threads*/) {
    return nullptr;
}

std::string mkl_version_text() { return "not installed"; }

}  // namespace lamina::bench
