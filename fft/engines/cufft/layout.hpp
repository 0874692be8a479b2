// Whether cuFFT can take a problem, and the problem in the terms of its advanced layout.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fft/planner/problem.hpp"

namespace lamina::detail::cufft {

// In elements of that side's type. Element (b, x, y) is at b * distance + (x * embed[1] + y) * stride.
struct Embedding {
    std::vector<long long> embed;
    long long stride = 1;
    long long distance = 1;

    bool operator==(const Embedding&) const = default;
};

// The arguments of cufftMakePlanMany64.
struct AdvancedLayout {
    std::vector<long long> lengths;
    Embedding input;
    Embedding output;
    long long batch = 1;
};

// Why cuFFT cannot take it, or none if it can.
std::optional<std::string> obstacle_to(const Problem& problem);

// For a problem with no obstacle.
AdvancedLayout advanced_layout(const Problem& problem);

}  // namespace lamina::detail::cufft
