// Writes the table and the JSON.
#include "bench/fft/report.hpp"

#include <cmath>
#include <iomanip>
#include <ostream>
#include <sstream>
#include <utility>

namespace lamina::bench {
namespace {

constexpr int name_width = 26;
constexpr int cell_width = 11;

constexpr std::array<std::pair<Runner, Runner>, 4> comparisons{{{Runner::host, Runner::peer},
                                                                {Runner::host, Runner::fftw},
                                                                {Runner::host, Runner::mkl},
                                                                {Runner::opencl, Runner::peer}}};

std::string comparison_name(std::pair<Runner, Runner> comparison) {
    const auto key = [](Runner runner) { return std::string(runner_names[static_cast<std::size_t>(runner)].key); };
    return key(comparison.first) + "/" + key(comparison.second);
}

// To three significant digits.
std::string figure(std::optional<double> value) {
    if (!value) return "";
    std::ostringstream text;
    text << std::fixed << std::setprecision(std::max(0, 2 - static_cast<int>(std::floor(std::log10(*value)))))
         << *value;
    return text.str();
}

void print_cells(std::ostream& stream, const std::string& name, const std::vector<std::string>& cells) {
    stream << "| " << std::left << std::setw(name_width) << name << std::right;
    for (const std::string& cell : cells) stream << " | " << std::setw(cell_width) << cell;
    stream << " |" << std::endl;
}

void write_results(std::ostream& stream, const std::vector<Result>& results) {
    for (const char* separator = ""; const Result& result : results) {
        stream << std::exchange(separator, ",") << "\n    {\"shape\": " << std::quoted(result.workload.name())
               << ", \"planning_seconds\": " << result.planning_seconds;
        for (const RunnerName& name : runner_names) {
            if (!result.seconds.contains(name.runner)) continue;
            stream << ", \"" << name.key << "_seconds\": " << result.seconds.at(name.runner);
        }
        stream << "}";
    }
}

void write_summaries(std::ostream& stream, const std::vector<Result>& results) {
    for (const char* separator = ""; const auto& comparison : comparisons) {
        const auto summary = summarise(results, comparison.first, comparison.second);
        if (!summary) continue;
        stream << std::exchange(separator, ",") << "\n    " << std::quoted(comparison_name(comparison))
               << ": {\"geometric_mean\": " << summary->geometric_mean << ", \"worst\": " << summary->worst
               << ", \"worst_shape\": " << std::quoted(summary->worst_shape) << "}";
    }
}

}  // namespace

std::optional<Summary> summarise(const std::vector<Result>& results, Runner runner, Runner peer) {
    Summary summary{0, 0, ""};
    double logarithms = 0;
    int count = 0;
    for (const Result& result : results) {
        const auto ratio = result.ratio(runner, peer);
        if (!ratio) continue;
        logarithms += std::log(*ratio);
        ++count;
        if (*ratio > summary.worst) summary = {0, *ratio, result.workload.name()};
    }
    if (count == 0) return std::nullopt;
    summary.geometric_mean = std::exp(logarithms / count);
    return summary;
}

void print_heading(std::ostream& stream) {
    std::vector<std::string> cells;
    cells.reserve(runner_names.size() + comparisons.size() + 1);
    for (const RunnerName& name : runner_names) cells.push_back(std::string(name.key) + " us");
    for (const auto& comparison : comparisons) cells.push_back(comparison_name(comparison));
    cells.emplace_back("planning ms");
    stream << '\n';
    print_cells(stream, "shape", cells);
    print_cells(stream, std::string(name_width, '-'), {cells.size(), std::string(cell_width - 1, '-') + ":"});
}

void print_row(std::ostream& stream, const Result& result) {
    std::vector<std::string> cells;
    cells.reserve(runner_names.size() + comparisons.size() + 1);
    for (const RunnerName& name : runner_names) {
        cells.push_back(result.seconds.contains(name.runner) ? figure(1e6 * result.seconds.at(name.runner)) : "");
    }
    for (const auto& [runner, peer] : comparisons) cells.push_back(figure(result.ratio(runner, peer)));
    cells.push_back(figure(1e3 * result.planning_seconds));
    print_cells(stream, result.workload.name(), cells);
}

void print_summaries(std::ostream& stream, const std::vector<Result>& results) {
    stream << '\n';
    for (const auto& comparison : comparisons) {
        if (const auto summary = summarise(results, comparison.first, comparison.second)) {
            stream << comparison_name(comparison) << ": geometric mean " << figure(summary->geometric_mean)
                   << ", worst " << figure(summary->worst) << " (" << summary->worst_shape << ")\n";
        }
    }
}

void write_json(std::ostream& stream, const Report& report) {
    stream << "{\n  \"setting\": {";
    for (const char* separator = ""; const auto& [name, value] : report.setting) {
        stream << std::exchange(separator, ",") << "\n    " << std::quoted(name) << ": " << std::quoted(value);
    }
    stream << "\n  }";
    for (const GroupResults& group : report.groups) {
        stream << ",\n  " << std::quoted(group.name) << ": {\"summary\": {";
        write_summaries(stream, group.results);
        stream << "\n  }, \"shapes\": [";
        write_results(stream, group.results);
        stream << "\n  ]}";
    }
    stream << "\n}\n";
}

}  // namespace lamina::bench
