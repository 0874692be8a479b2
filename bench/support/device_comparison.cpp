// Running comparisons between events under Google Benchmark, and printing their table.
#include "bench/support/device_comparison.hpp"

#include <algorithm>
#include <iomanip>
#include <limits>
#include <ostream>
#include <sstream>

#include <benchmark/benchmark.h>

namespace lamina::bench {
namespace {

std::vector<DeviceComparison>& device_comparisons() {
    static std::vector<DeviceComparison> list;
    return list;
}

struct DeviceTable {
    std::vector<std::string> rows;
    bool has_error = false;
} device_table;

// An untimed call goes first. It keeps the device busy while the host puts the timed one on the queue.
double milliseconds_of(const Queue& queue, const DeviceWork& work) {
    (work.restore ? work.restore : work.enqueue)();
    const Event start = queue.record();
    work.enqueue();
    return elapsed(start, queue.record()).count() * 1e3;
}

// The median time of each piece of work, in milliseconds. They take turns, so a drift of the clocks affects all alike.
std::vector<double> medians_in_turns(const Queue& queue, const std::vector<DeviceWork>& entrants) {
    const std::size_t turns = is_real_gpu(queue.device()) ? 21 : 3;
    std::vector<std::vector<double>> samples(entrants.size());
    for (std::size_t turn = 0; turn < turns; ++turn) {
        for (std::size_t at = 0; at < entrants.size(); ++at)
            samples[at].push_back(milliseconds_of(queue, entrants[at]));
    }
    std::vector<double> medians;
    for (std::vector<double>& times : samples) {
        std::ranges::sort(times);
        medians.push_back(times[turns / 2]);
    }
    return medians;
}

// Times the contestants, and gives the cells of their row from the shape on.
std::string timed_cells(benchmark::State& state, const DeviceContestants& contestants, std::optional<double> target) {
    std::vector<DeviceWork> entrants = contestants.peers;
    if (contestants.copy) entrants.push_back(*contestants.copy);
    entrants.push_back(contestants.ours);
    const std::vector<double> times = medians_in_turns(contestants.queue, entrants);
    const double ours = times.back();
    state.SetIterationTime(ours / 1e3);

    std::ostringstream cells;
    cells << std::setprecision(3) << contestants.shape << " | " << ours << " | ";
    double best_peer = std::numeric_limits<double>::infinity();
    for (std::size_t at = 0; at < contestants.peers.size(); ++at) {
        cells << (at > 0 ? "; " : "") << entrants[at].name << ": " << times[at];
        best_peer = std::min(best_peer, times[at]);
    }
    cells << " | ";
    if (contestants.copy) cells << times[contestants.peers.size()];
    cells << " | ";
    if (contestants.peers.empty()) {
        cells << " | ";
    } else {
        const double ratio = ours / best_peer;
        state.counters["peer_ms"] = best_peer;
        state.counters["ratio"] = ratio;
        cells << ratio << " | ";
        if (target) cells << *target << (ratio <= *target ? ", met" : ", missed");
    }
    cells << " | " << contestants.notes << " |";
    return cells.str();
}

void measure_on_device(benchmark::State& state, const DeviceComparison& comparison, const Device& device) {
    const std::string first_cells = "| " + comparison.work + " | " + device.info().id + " | ";
    try {
        const std::optional<DeviceContestants> contestants = comparison.prepare(device);
        for ([[maybe_unused]] const auto iteration : state) {
            if (!contestants) {
                state.SetLabel("does not apply to this device");
                continue;
            }
            const std::string cells =
                timed_cells(state, *contestants, is_real_gpu(device) ? comparison.target : std::nullopt);
            // The label is printed at once, so a run that is cut off still shows every figure that it has.
            state.SetLabel(cells);
            device_table.rows.push_back(first_cells + cells);
        }
    } catch (const std::exception& error) {
        state.SkipWithError(error.what());
        device_table.rows.push_back(first_cells + "failed: " + error.what() + " |");
        device_table.has_error = true;
    }
    device.pool().trim();
}

}  // namespace

bool is_real_gpu(const Device& device) { return !device.info().is_cpu && !device.info().name.starts_with("Simulated"); }

bool compare_on_device(DeviceComparison comparison) {
    device_comparisons().push_back(std::move(comparison));
    return true;
}

void register_device_comparisons() {
    for (const DeviceComparison& comparison : device_comparisons()) {
        for (const Device& device : Device::all()) {
            if (device.info().backend == Backend::host) continue;
            const auto run = [&comparison, device](benchmark::State& state) {
                measure_on_device(state, comparison, device);
            };
            benchmark::RegisterBenchmark((comparison.work + " on " + device.info().id).c_str(), run)
                ->Iterations(1)
                ->UseManualTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
}

bool print_device_results(std::ostream& stream) {
    if (device_table.rows.empty()) return true;
    stream << "\n| work | device | shape | lamina, ms | peers, ms | a plain copy, ms | ratio | target | notes |\n"
              "|---|---|---|--:|---|--:|--:|---|---|\n";
    for (const std::string& row : device_table.rows) stream << row << '\n';
    return !device_table.has_error;
}

}  // namespace lamina::bench
