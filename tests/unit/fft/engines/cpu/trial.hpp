// Runs a problem on every instruction set of this machine, and judges each result against FFTW's in long double.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fft/engines/cpu/machine.hpp"
#include "fft/planner/problem.hpp"

namespace lamina::test::cpu {

struct TrialOptions {
    std::optional<detail::cpu::Residence> residence = {};
    int callers = 1;  // threads that run the one plan at once, each on its own arrays
    unsigned seed = 1;
};

struct Verdict {
    // Empty, or what went wrong and on which instruction set: a wrong value, a stray write or a changed input. A read
    // beyond either end of an array, or a write beyond the scratch, faults.
    std::string faults;
    // The engine's RMS error on its worst instruction set, over that of FFTW in the same precision.
    double error_ratio = 0;
};

// In single precision, as a trial gets them when it asks for each instruction set in turn, best first.
std::vector<Index> lanes_of_each_target();

Verdict run_trial(const detail::Problem& problem, const TrialOptions& options = {});

}  // namespace lamina::test::cpu
