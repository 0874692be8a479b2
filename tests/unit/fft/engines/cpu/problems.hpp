// Makes problems for the CPU engine: packed ones from a shape, and random ones.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "fft/planner/problem.hpp"

namespace lamina::test::cpu {

using detail::Precision;
using detail::Problem;
using detail::TransformKind;

// In C order. A real transform halves the last of `axes`; in place, that must be the last axis of the shape.
Problem packed_problem(TransformKind kind, Precision precision, const std::vector<Index>& shape,
                       const std::vector<std::size_t>& axes, bool in_place = false);

// Of any kind and rank, with about `most_points` or fewer, and with permuted, padded, stepped and reversed axes.
Problem random_problem(std::mt19937& random, Index most_points);

std::string describe(const Problem& problem);

}  // namespace lamina::test::cpu
