// Draws each contestant's time over the faster peer's as SVG: a row for each shape, on a logarithmic axis.
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ostream>
#include <sstream>

#include "bench/fft/report.hpp"

namespace lamina::bench {
namespace {

constexpr int width = 820;
constexpr int plot_left = 200;
constexpr int plot_right = width - 30;
constexpr int plot_top = 68;
constexpr int row_height = 14;
constexpr int least_power = -3;  // of two, along the axis
constexpr int greatest_power = 3;

struct Series {
    Runner runner;
    const char* colour;
    const char* marker;  // a path around the current point
};

// Both the colours and the shapes tell the series apart. The last is drawn on top.
constexpr std::array<Series, 3> all_series{{{Runner::fftw, "#cc79a7", "m0 -5l5 9h-10z"},
                                            {Runner::mkl, "#e69f00", "m-4 -4h8v8h-8z"},
                                            {Runner::host, "#0050a0", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0"}}};

int x_of(double ratio) {
    const double power = std::clamp<double>(std::log2(ratio), least_power, greatest_power);
    return plot_left +
           static_cast<int>((power - least_power) / (greatest_power - least_power) * (plot_right - plot_left));
}

void draw_text(std::ostream& stream, int x, int y, std::string_view text, std::string_view attributes = "") {
    stream << "<text x='" << x << "' y='" << y << "' " << attributes << ">" << text << "</text>\n";
}

void draw_line(std::ostream& stream, int x, int y, std::string_view direction, int length, std::string_view colour) {
    stream << "<path d='M" << x << ' ' << y << direction << length << "' stroke='" << colour << "'/>\n";
}

void draw_marker(std::ostream& stream, int x, int y, const Series& series) {
    stream << "<path d='M" << x << ' ' << y << series.marker << "' fill='" << series.colour << "'/>\n";
}

void draw_legend(std::ostream& stream) {
    for (int x = plot_left; const Series& series : all_series) {
        draw_marker(stream, x, 50, series);
        draw_text(stream, x + 12, 54, runner_names[static_cast<std::size_t>(series.runner)].label);
        x += 160;
    }
}

// Takes a row for its heading, and one for each shape.
void draw_group(std::ostream& stream, int y, const GroupResults& group) {
    std::ostringstream heading;
    heading << group.name << ": geometric mean " << std::fixed << std::setprecision(2)
            << summarise(group.results, Runner::host, Runner::peer).value_or(Summary{}).geometric_mean;
    draw_text(stream, 10, y + 4, heading.str(), "font-weight='bold'");
    for (const Result& result : group.results) {
        y += row_height;
        draw_line(stream, plot_left, y, "h", plot_right - plot_left, "#eee");
        draw_text(stream, plot_left - 14, y + 4, result.workload.name(), "text-anchor='end'");
        for (const Series& series : all_series) {
            if (const auto ratio = result.ratio(series.runner, Runner::peer))
                draw_marker(stream, x_of(*ratio), y, series);
        }
    }
}

void draw_axis(std::ostream& stream, int plot_height) {
    for (int power = least_power; power <= greatest_power; ++power) {
        const int x = x_of(std::exp2(power));
        const std::string label = (power < 0 ? "1/" : "") + std::to_string(1 << std::abs(power));
        draw_line(stream, x, plot_top, "v", plot_height, power == 0 ? "#222" : "#ddd");
        draw_text(stream, x, plot_top + plot_height + 16, label, "text-anchor='middle'");
    }
}

}  // namespace

void write_chart(std::ostream& stream, const Report& report) {
    const auto height_of = [](const GroupResults& group) {
        return static_cast<int>(1 + group.results.size()) * row_height;
    };
    int plot_height = 0;
    for (const GroupResults& group : report.groups) plot_height += height_of(group);
    const int height = plot_top + plot_height + 52;
    stream << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height << "' viewBox='0 0 "
           << width << ' ' << height << "' font-family='sans-serif' font-size='11' fill='#222'>\n"
           << "<rect width='100%' height='100%' fill='white'/>\n";
    draw_text(stream, 20, 28, "Time over that of the faster of FFTW and MKL (left is faster)",
              "font-size='15' font-weight='bold'");
    draw_legend(stream);
    draw_axis(stream, plot_height);
    for (int y = plot_top + row_height / 2; const GroupResults& group : report.groups) {
        draw_group(stream, y, group);
        y += height_of(group);
    }
    draw_text(stream, 20, height - 12,
              "Transformed axes are in brackets. A mark beyond the axis sits at its end. Threads: " +
                  report.setting.at("threads") + ".",
              "fill='#666'");
    stream << "</svg>\n";
}

}  // namespace lamina::bench
