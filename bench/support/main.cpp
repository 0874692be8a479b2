// Runs the comparisons, with Google Benchmark's flags, and ends with their tables.
#include <iostream>

#include <benchmark/benchmark.h>

#include "bench/support/comparison.hpp"
#include "bench/support/device_comparison.hpp"

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    lamina::bench::register_comparisons();
    lamina::bench::register_device_comparisons();
    benchmark::RunSpecifiedBenchmarks();
    const bool host_timed_ran = lamina::bench::print_results(std::cout);
    const bool device_timed_ran = lamina::bench::print_device_results(std::cout);
    return host_timed_ran && device_timed_ran ? 0 : 1;
}
