// Running comparisons under Google Benchmark, and printing their table.
#include "bench/support/comparison.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <ostream>
#include <thread>

#include <benchmark/benchmark.h>

namespace lamina::bench {
namespace {

using Clock = std::chrono::steady_clock;

struct Result {
    const Comparison* comparison;
    std::string device;
    double our_seconds = std::numeric_limits<double>::infinity();
    double peer_seconds = std::numeric_limits<double>::infinity();
    std::string error = {};
};

std::vector<Comparison>& comparisons() {
    static std::vector<Comparison> list;
    return list;
}

std::vector<Result> results;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

// The best of a short burst. The pause lets the other contestant's idle threads stop spinning.
double best_of_turn(const std::function<void()>& work) {
    std::this_thread::sleep_for(std::chrono::milliseconds(15));
    double best = std::numeric_limits<double>::infinity();
    const auto turn = Clock::now();
    for (int runs = 0; runs < 2 || seconds_since(turn) < 0.04; ++runs) {
        const auto start = Clock::now();
        work();
        best = std::min(best, seconds_since(start));
    }
    return best;
}

void measure(benchmark::State& state, const Comparison& comparison, const Device& device) {
    Result result{&comparison, device.info().id};
    try {
        const auto contestants = comparison.prepare(device);
        for ([[maybe_unused]] const auto iteration : state) {
            const auto start = Clock::now();
            for (int turns = 0; contestants && (turns < 3 || seconds_since(start) < comparison.seconds); ++turns) {
                result.our_seconds = std::min(result.our_seconds, best_of_turn(contestants->ours));
                result.peer_seconds = std::min(result.peer_seconds, best_of_turn(contestants->peer));
            }
            state.SetIterationTime(contestants ? result.our_seconds : 0);
        }
        if (!contestants) return state.SetLabel("does not apply to this device");
        state.counters["peer_ms"] = result.peer_seconds * 1e3;
        state.counters["ratio"] = result.our_seconds / result.peer_seconds;
    } catch (const std::exception& error) {
        result.error = error.what();
        state.SkipWithError(error.what());
    }
    results.push_back(result);
    device.pool().trim();
}

}  // namespace

bool compare(Comparison comparison) {
    comparisons().push_back(std::move(comparison));
    return true;
}

void register_comparisons() {
    for (const Comparison& comparison : comparisons()) {
        for (const Device& device : Device::all()) {
            const auto run = [&comparison, device](benchmark::State& state) { measure(state, comparison, device); };
            benchmark::RegisterBenchmark((comparison.work + " on " + device.info().id).c_str(), run)
                ->Iterations(1)
                ->UseManualTime()
                ->Unit(benchmark::kMillisecond);
        }
    }
}

bool print_results(std::ostream& stream) {
    if (results.empty()) return true;
    stream << "\n| work | device | lamina, ms | peer | peer, ms | ratio | target |\n|---|---|--:|---|--:|--:|---|\n";
    for (const Result& result : results) {
        const Comparison& comparison = *result.comparison;
        stream << "| " << comparison.work << " | " << result.device << " | ";
        if (!result.error.empty()) {
            stream << "failed: " << result.error << " |\n";
            continue;
        }
        const double ratio = result.our_seconds / result.peer_seconds;
        stream << std::defaultfloat << std::setprecision(3) << result.our_seconds * 1e3 << " | " << comparison.peer
               << " | " << result.peer_seconds * 1e3 << " | " << ratio << " | ";
        if (comparison.target) {
            const double most_seconds = *comparison.target * result.peer_seconds + comparison.allowance_seconds;
            stream << *comparison.target;
            if (comparison.allowance_seconds > 0) stream << " and " << comparison.allowance_seconds * 1e3 << " ms";
            stream << (result.our_seconds <= most_seconds ? ", met" : ", missed");
        }
        stream << " |\n";
    }
    return std::ranges::all_of(results, [](const Result& result) { return result.error.empty(); });
}

}  // namespace lamina::bench
