// A benchmark that times lamina and a peer in turn, so that its figure is a ratio from one run.
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>

#include <lamina/lamina.hpp>

namespace lamina::bench {

// Each does the same work once, and waits for it to end. It should take 0.1 ms or more.
struct Contestants {
    std::function<void()> ours;
    std::function<void()> peer;
};

struct Comparison {
    std::string work;  // "pool/allocate and free 256 bytes"; --benchmark_filter matches it
    std::string peer;
    std::optional<double> target;  // the most that our time may be, as a multiple of the peer's
    // Allocates, plans and checks that the answers are right; throws if not. None: the device lacks what it needs.
    std::function<std::optional<Contestants>(const Device&)> prepare;
    double seconds = 1;            // spent timing each device
    double allowance_seconds = 0;  // that our time may be beyond the target
};

// For a namespace-scope constant: `const bool added = bench::compare({...});`. It is run on every device.
bool compare(Comparison comparison);

// For main().
void register_comparisons();
// False if any comparison threw.
bool print_results(std::ostream& stream);

}  // namespace lamina::bench
