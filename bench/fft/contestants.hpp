// The libraries that race, each planned for one workload.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include <lamina/lamina.hpp>

#include "bench/fft/workloads.hpp"

namespace lamina::bench {

// The two arrays of a workload, in a device's pool. All contestants on one device share them.
struct Arena {
    Arena(const Device& device, const Workload& workload)
        : queue(device), input(device, {workload.input_bytes()}), output(device, {workload.output_bytes()}) {}

    Queue queue;
    Array<std::byte> input;
    Array<std::byte> output;
};

class Contestant {
public:
    virtual ~Contestant() = default;
    // Returns when the output is complete. A transform to real data may destroy its input.
    virtual void run() = 0;
};

using ContestantPointer = std::unique_ptr<Contestant>;

ContestantPointer lamina_contestant(const Workload& workload, const Arena& arena, fft::Engine engine);

// These take an arena on the host. Planning overwrites it.
ContestantPointer copy_contestant(const Arena& arena);
ContestantPointer fftw_contestant(const Workload& workload, const Arena& arena, int threads);
// Null in a build without MKL.
ContestantPointer mkl_contestant(const Workload& workload, const Arena& arena, int threads);

// FFTW's measured plans take minutes to find, so they are kept in a folder.
void load_fftw_wisdom(const std::filesystem::path& folder);
void save_fftw_wisdom(const std::filesystem::path& folder);

std::string fftw_version_text();
// Throws if MKL is not on its fast paths.
std::string mkl_version_text();

}  // namespace lamina::bench
