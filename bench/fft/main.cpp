// lamina-bench-fft: races the CPU engine against FFTW, MKL and VkFFT.
#include <algorithm>
#include <charconv>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "bench/fft/contestants.hpp"
#include "bench/fft/report.hpp"

namespace lamina::bench {
namespace {

constexpr std::string_view usage = R"(usage: lamina-bench-fft [options]
  --filter TEXT    only the shapes whose names hold this text, such as "c64" or "[1024]"
  --group NAME     only the large, the middle or the small shapes
  --output FOLDER  where to write fft.json and fft.svg, and keep FFTW's wisdom (default: bench-results)
  --rounds N       how many turns each contestant gets (default: 7)
  --no-vkfft       leave out VkFFT, which takes most of the time
  --no-opencl      leave out the OpenCL CPU device
  --no-sweep       leave out the middle group
)";

struct Settings {
    std::string filter;
    std::string group;
    std::filesystem::path output = "bench-results";
    Rules rules;
    bool with_opencl = true;
    bool with_middle = true;
    bool wants_help = false;
};

Settings parse_settings(const std::vector<std::string_view>& words) {
    Settings settings;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string option(*word);
        const auto value = [&] {
            if (++word == words.end()) throw std::invalid_argument(option + " needs a value");
            return *word;
        };
        if (option == "--filter") {
            settings.filter = value();
        } else if (option == "--group") {
            settings.group = value();
        } else if (option == "--output") {
            settings.output = value();
        } else if (option == "--rounds") {
            const std::string_view text = value();
            const auto parsed = std::from_chars(text.begin(), text.end(), settings.rules.rounds);
            if (parsed.ec != std::errc{} || parsed.ptr != text.end() || settings.rules.rounds < 1) {
                throw std::invalid_argument("--rounds needs a positive number, not '" + std::string(text) + "'");
            }
        } else if (option == "--no-vkfft") {
            settings.rules.with_vkfft = false;
        } else if (option == "--no-sweep") {
            settings.with_middle = false;
        } else if (option == "--no-opencl") {
            settings.with_opencl = false;
        } else if (option == "--help") {
            settings.wants_help = true;
        } else {
            throw std::invalid_argument("unknown option " + option + "\n" + std::string(usage));
        }
    }
    return settings;
}

bool has_engine(const Device& device, fft::Engine engine) {
    const std::vector<fft::Engine> engines = fft::engines(device);
    return std::find(engines.begin(), engines.end(), engine) != engines.end();
}

Device opencl_cpu_device() {
    for (const Device& device : Device::all()) {
        if (device.info().backend == Backend::opencl && has_engine(device, fft::Engine::cpu)) return device;
    }
    return {};
}

std::vector<Group> chosen_groups(const Settings& settings) {
    std::vector<Group> chosen;
    for (Group& group : groups()) {
        if (settings.group.empty() ? group.name == "middle" && !settings.with_middle : group.name != settings.group)
            continue;
        std::erase_if(group.workloads, [&](const Workload& workload) {
            return workload.name().find(settings.filter) == std::string::npos;
        });
        if (!group.workloads.empty()) chosen.push_back(std::move(group));
    }
    if (chosen.empty()) {
        throw std::invalid_argument("no shape's name holds '" + settings.filter + "'" +
                                    (settings.group.empty() ? "" : " in a group '" + settings.group + "'"));
    }
    return chosen;
}

std::vector<Result> race_all(const Group& group, const Settings& settings) {
    std::cout << "\nThe " << group.name << " shapes\n";
    print_heading(std::cout);
    Rules rules = settings.rules;
    // On a CPU, VkFFT's small transforms take longer to compile than all the rest takes to run.
    rules.with_vkfft = rules.with_vkfft && group.name == "large";
    std::vector<Result> results;
    for (const Workload& workload : group.workloads) {
        results.push_back(race(workload, rules));
        print_row(std::cout, results.back());
        save_fftw_wisdom(settings.output);
    }
    print_summaries(std::cout, results);
    return results;
}

void save(const std::filesystem::path& path, const Report& report, void (*write)(std::ostream&, const Report&)) {
    std::ofstream file(path);
    write(file, report);
    if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
    std::cout << "wrote " << path.string() << '\n';
}

void run_races(Settings settings) {
    const std::vector<Group> chosen = chosen_groups(settings);
    Rules& rules = settings.rules;
    if (settings.with_opencl) rules.opencl = opencl_cpu_device();
    rules.with_vkfft = rules.with_vkfft && rules.opencl && has_engine(rules.opencl, fft::Engine::vkfft);
    std::filesystem::create_directories(settings.output);
    load_fftw_wisdom(settings.output);

    Report report;
    report.setting = {{"processor", Device::open("host").info().name},
                      {"opencl", rules.opencl ? rules.opencl.info().name : "no CPU device"},
                      {"fftw", fftw_version_text()},
                      {"mkl", mkl_version_text()},
                      {"threads", std::to_string(cpu_threads())},
                      {"rounds", std::to_string(rules.rounds)}};
    for (const auto& [name, value] : report.setting) std::cout << name << ": " << value << '\n';
    std::cout << "FFTW takes up to minutes to plan a shape for the first time." << std::endl;

    for (const Group& group : chosen) report.groups.push_back({group.name, race_all(group, settings)});
    std::cout << '\n';
    save(settings.output / "fft.json", report, write_json);
    save(settings.output / "fft.svg", report, write_chart);
}

}  // namespace
}  // namespace lamina::bench

int main(int count, char** words) {
    try {
        const auto settings = lamina::bench::parse_settings({words + 1, words + count});
        if (settings.wants_help) {
            std::cout << lamina::bench::usage;
        } else {
            lamina::bench::run_races(settings);
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "lamina-bench-fft: " << error.what() << '\n';
        return 1;
    }
}
