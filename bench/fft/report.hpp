// The results as a table, as JSON and as a chart.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "bench/fft/race.hpp"

namespace lamina::bench {

struct GroupResults {
    std::string name;
    std::vector<Result> results;
};

struct Report {
    std::map<std::string, std::string> setting;  // the machine, the versions and the rules
    std::vector<GroupResults> groups;
};

// One runner's time over a peer's, across the results that have both.
struct Summary {
    double geometric_mean;
    double worst;
    std::string worst_shape;
};
std::optional<Summary> summarise(const std::vector<Result>& results, Runner runner, Runner peer);

// The table is Markdown, written a row at a time so that it also shows progress.
void print_heading(std::ostream& stream);
void print_row(std::ostream& stream, const Result& result);
void print_summaries(std::ostream& stream, const std::vector<Result>& results);

void write_json(std::ostream& stream, const Report& report);
void write_chart(std::ostream& stream, const Report& report);

}  // namespace lamina::bench
