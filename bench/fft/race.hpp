// Times every contestant on one workload.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>

#include <lamina/device.hpp>

#include "bench/fft/workloads.hpp"

namespace lamina::bench {

// `peer` is the faster of FFTW and MKL.
enum class Runner { copy, fftw, mkl, peer, vkfft, host, opencl };

struct RunnerName {
    Runner runner;
    std::string_view key;
    std::string_view label;
};

inline constexpr std::array<RunnerName, 7> runner_names{
    {{Runner::copy, "copy", "a plain copy"},
     {Runner::fftw, "fftw", "FFTW MEASURE"},
     {Runner::mkl, "mkl", "MKL"},
     {Runner::peer, "peer", "the faster of those"},
     {Runner::vkfft, "vkfft", "VkFFT on the OpenCL CPU device"},
     {Runner::host, "host", "lamina on the host"},
     {Runner::opencl, "opencl", "lamina on the OpenCL CPU device"}}};

struct Result {
    Workload workload;
    std::map<Runner, double> seconds = {};  // the best of all rounds; a peer's is of its better thread count
    double planning_seconds = 0;            // lamina's, on the host

    // None if either did not run.
    std::optional<double> ratio(Runner runner, Runner peer) const {
        if (!seconds.contains(runner) || !seconds.contains(peer)) return std::nullopt;
        return seconds.at(runner) / seconds.at(peer);
    }
};

struct Rules {
    int rounds = 7;
    Device opencl = {};  // empty: the host alone
    bool with_vkfft = true;
};

// Checks each contestant's result against FFTW's, and throws if one differs. Then they take turns, round by round, so
// that a change in the machine's speed falls on all alike.
Result race(const Workload& workload, const Rules& rules);

}  // namespace lamina::bench
