// Runs a distributed transform on guarded views, and compares what the ranks hold with the transform of the whole.
#pragma once

#include "tests/fft/mpi/world.hpp"

namespace lamina::test {

enum class Views {
    packed,       // in C order, apart
    random,       // pitched, stepped, reversed, transposed or within records, and different on each rank
    same_start,   // in C order, from the same byte
    overlapping,  // random, in one allocation
};

struct Trial {
    Shape shape;
    fft::Options options = {};
    mpi::Distribution distribution = {};
    Views views = Views::packed;
    unsigned seed = 1;
};

// Collective. Both directions, each of random values. Also checks that the ranks' boxes fill the array, and that no
// byte outside the output changes.
template <class Signal>
void check_trial(const Device& device, const Trial& trial);

// All four types of signal.
void check_trial_of_each_type(const Device& device, const Trial& trial);

}  // namespace lamina::test
