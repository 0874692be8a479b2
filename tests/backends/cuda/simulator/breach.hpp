// Checks that the simulated driver caught a breach of CUDA's rules.
#pragma once

#include "tests/backends/cuda/raw.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cuda_sim/control.hpp"

namespace lamina::test {

// Exactly one since the last check. Afterwards the devices work again.
inline void check_breach(std::string_view phrase) {
    const std::vector<std::string> breaches = cuda_sim::take_breaches();
    cuda_sim::clear_faults();
    REQUIRE(breaches.size() == 1);
    check_mentions(breaches.front(), {phrase});
}

}  // namespace lamina::test
