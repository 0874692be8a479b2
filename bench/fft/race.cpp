// Plans, checks and times the contestants.
#include "bench/fft/race.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <random>
#include <set>
#include <stdexcept>
#include <thread>
#include <utility>

#include "bench/fft/contestants.hpp"

namespace lamina::bench {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

struct Entry {
    Runner runner;
    const Arena* arena;
    ContestantPointer contestant;
};

// The shortest time of a call, over a turn of a few milliseconds. Short calls are timed in groups.
double take_turn(Contestant& contestant) {
    constexpr double least_group_seconds = 2e-4;
    constexpr double turn_seconds = 1e-2;
    double best = std::numeric_limits<double>::infinity();
    const auto turn_start = Clock::now();
    for (int calls = 1, groups = 0; groups < 2 || std::isinf(best) || seconds_since(turn_start) < turn_seconds;
         ++groups) {
        const auto start = Clock::now();
        for (int call = 0; call < calls; ++call) contestant.run();
        const double seconds = seconds_since(start);
        if (seconds < least_group_seconds) {
            calls *= 2;
        } else {
            best = std::min(best, seconds / calls);
        }
    }
    return best;
}

template <class Real>
class Race {
public:
    Race(const Workload& workload, const Rules& rules) : result_{workload}, host_(Device::open("host"), workload) {
        make_input();
        for (const int threads : std::set{1, cpu_threads()}) {
            entries_.push_back({Runner::fftw, &host_, fftw_contestant(workload, host_, threads)});
            if (auto mkl = mkl_contestant(workload, host_, threads))
                entries_.push_back({Runner::mkl, &host_, std::move(mkl)});
        }
        entries_.push_back({Runner::copy, &host_, copy_contestant(host_)});
        const auto start = Clock::now();
        entries_.push_back({Runner::host, &host_, lamina_contestant(workload, host_, fft::Engine::cpu)});
        result_.planning_seconds = seconds_since(start);
        if (rules.opencl) {
            const Arena& arena = opencl_.emplace(rules.opencl, workload);
            entries_.push_back({Runner::opencl, &arena, lamina_contestant(workload, arena, fft::Engine::cpu)});
            if (rules.with_vkfft) {
                entries_.push_back({Runner::vkfft, &arena, lamina_contestant(workload, arena, fft::Engine::vkfft)});
            }
        }
        check_results();
        for (int round = 0; round < rules.rounds; ++round) run_round();
    }

    const Result& result() const { return result_; }

private:
    // Libraries differ on a spectrum that is not Hermitian, so an inverse starts from that of a real signal.
    void make_input() {
        Workload forward = result_.workload;
        if (forward.kind == Kind::to_real) forward.kind = Kind::from_real;
        input_.resize(forward.input_bytes() / sizeof(Real));
        std::minstd_rand random;
        std::uniform_real_distribution<Real> uniform(-1, 1);
        std::generate(input_.begin(), input_.end(), [&] { return uniform(random); });
        if (forward.kind == result_.workload.kind) return;
        const Arena arena(host_.queue.device(), forward);
        input_ = answer({Runner::host, &arena, lamina_contestant(forward, arena, fft::Engine::cpu)});
    }

    void set_input(const Arena& arena) const {
        upload(arena.queue, std::span<const Real>(input_), arena.input.as<Real>());
    }

    std::vector<Real> answer(const Entry& entry) const {
        const Array<Real> output = entry.arena->output.template as<Real>();
        set_input(*entry.arena);
        fill(entry.arena->queue, output, Real{0});
        entry.contestant->run();
        return to_vector(entry.arena->queue, output);
    }

    void check_results() const {
        const std::vector<Real> wanted = answer(entries_.front());
        for (const Entry& entry : std::span(entries_).subspan(1)) {
            if (entry.runner == Runner::copy) continue;
            const std::vector<Real> got = answer(entry);
            double error = 0;
            double size = 0;
            for (std::size_t index = 0; index < wanted.size(); ++index) {
                error += std::pow(double{got[index]} - wanted[index], 2);
                size += std::pow(double{wanted[index]}, 2);
            }
            constexpr double tolerated_ulps = 30;
            if (std::sqrt(error / size) < tolerated_ulps * std::numeric_limits<Real>::epsilon()) continue;
            throw std::runtime_error(result_.workload.name() + ": the result of " +
                                     std::string(runner_names[static_cast<std::size_t>(entry.runner)].label) +
                                     " differs from FFTW's");
        }
    }

    void run_round() {
        for (const Entry& entry : entries_) {
            if (result_.workload.kind == Kind::to_real) set_input(*entry.arena);
            // The peers' threads are OpenMP's, which spin for a while before they sleep. So do ours and OpenCL's.
            if (entry.runner > Runner::peer || &entry == &entries_.front()) std::this_thread::sleep_for(20ms);
            const double seconds = take_turn(*entry.contestant);
            keep_best(entry.runner, seconds);
            if (entry.runner == Runner::fftw || entry.runner == Runner::mkl) keep_best(Runner::peer, seconds);
        }
    }

    void keep_best(Runner runner, double seconds) {
        double& best = result_.seconds.try_emplace(runner, seconds).first->second;
        best = std::min(best, seconds);
    }

    Result result_;
    Arena host_;
    std::optional<Arena> opencl_;
    std::vector<Real> input_;
    std::vector<Entry> entries_;
};

}  // namespace

Result race(const Workload& workload, const Rules& rules) {
    if (workload.precision == Precision::f32) return Race<float>(workload, rules).result();
    return Race<double>(workload, rules).result();
}

}  // namespace lamina::bench
