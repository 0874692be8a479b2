// A benchmark that is timed by the device's own events, so that waiting for the device is no part of its figure.
#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <lamina/lamina.hpp>

namespace lamina::bench {

struct DeviceWork {
    std::string name;
    std::function<void()> enqueue;       // puts the work on the queue once, and does not wait
    std::function<void()> restore = {};  // if the work destroys its input: puts that back, and is not timed
};

struct DeviceContestants {
    Queue queue;
    Shape shape;
    DeviceWork ours;
    std::vector<DeviceWork> peers;        // the ratio is to the fastest; with none there is no ratio
    std::optional<DeviceWork> copy = {};  // a plain copy of as many bytes, as the floor; it is no peer
    std::string notes = {};               // lamina's route, and why a peer is missing
};

struct DeviceComparison {
    std::string work;              // --benchmark_filter matches it
    std::optional<double> target;  // on a real GPU, the most that our time may be, as a multiple of the peer's
    // Allocates, plans and checks that the answers are right; throws if not. None: the device lacks what it needs.
    std::function<std::optional<DeviceContestants>(const Device&)> prepare;
};

// False for a CPU and for the simulated driver, where a run only checks the benchmark, and no target applies.
bool is_real_gpu(const Device& device);

// For a namespace-scope constant, like bench::compare. It is run on every device but the host.
bool compare_on_device(DeviceComparison comparison);

// For main().
void register_device_comparisons();
// False if any comparison threw.
bool print_device_results(std::ostream& stream);

}  // namespace lamina::bench
