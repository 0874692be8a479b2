// lamina as a contestant, through its public API, and the plain copy that shows what memory allows.
#include <algorithm>
#include <complex>
#include <cstring>

#include "bench/fft/contestants.hpp"

namespace lamina::bench {
namespace {

template <class Signal>
class LaminaContestant final : public Contestant {
public:
    LaminaContestant(const Workload& workload, const Arena& arena, fft::Engine engine)
        : queue_(arena.queue),
          is_inverse_(workload.kind == Kind::to_real),
          plan_(queue_.device(), workload.signal_shape(),
                {.axes = axes_of(workload), .norm = fft::Norm::none, .engine = engine}),
          signal_((is_inverse_ ? arena.output : arena.input).buffer(), workload.signal_shape()),
          spectrum_((is_inverse_ ? arena.input : arena.output).buffer(), plan_.spectrum_shape()) {
        plan_.explain(is_inverse_ ? fft::Direction::inverse : fft::Direction::forward, signal_, spectrum_);
    }

    void run() override {
        if (is_inverse_) {
            plan_.inverse(queue_, spectrum_, signal_);
        } else {
            plan_.forward(queue_, signal_, spectrum_);
        }
        if (!runs_at_once_) queue_.finish();
    }

private:
    static Axes axes_of(const Workload& workload) {
        Axes axes;
        while (axes.size() < workload.lengths.size()) axes.push_back(1 + static_cast<Index>(axes.size()));
        return axes;
    }

    Queue queue_;
    bool runs_at_once_ = queue_.device().info().backend == Backend::host;
    bool is_inverse_;
    fft::Plan<Signal> plan_;
    Array<Signal> signal_;
    Array<fft::Spectrum<Signal>> spectrum_;
};

template <class Real>
ContestantPointer lamina_in(const Workload& workload, const Arena& arena, fft::Engine engine) {
    if (workload.kind != Kind::complex) return std::make_unique<LaminaContestant<Real>>(workload, arena, engine);
    return std::make_unique<LaminaContestant<std::complex<Real>>>(workload, arena, engine);
}

class CopyContestant final : public Contestant {
public:
    explicit CopyContestant(const Arena& arena) : input_(host_span(arena.input)), output_(host_span(arena.output)) {}

    void run() override {
        constexpr std::size_t least_share_bytes = 128 * 1024;
        const std::size_t bytes = std::min(input_.size(), output_.size());
        const std::size_t shares = std::clamp<std::size_t>(bytes / least_share_bytes, 1, cpu_threads());
        if (shares == 1) return static_cast<void>(std::memcpy(output_.data(), input_.data(), bytes));
#pragma omp parallel for num_threads(shares)
        for (std::size_t share = 0; share < shares; ++share) {
            const std::size_t begin = bytes * share / shares;
            std::memcpy(output_.data() + begin, input_.data() + begin, bytes * (share + 1) / shares - begin);
        }
    }

private:
    std::span<const std::byte> input_;
    std::span<std::byte> output_;
};

}  // namespace

ContestantPointer lamina_contestant(const Workload& workload, const Arena& arena, fft::Engine engine) {
    return (workload.precision == Precision::f32 ? lamina_in<float> : lamina_in<double>)(workload, arena, engine);
}

ContestantPointer copy_contestant(const Arena& arena) { return std::make_unique<CopyContestant>(arena); }

}  // namespace lamina::bench
