// What the comparisons on the host share: their data, their check, and a row for one thread and one for all.
#pragma once

#include <algorithm>
#include <random>

#include "bench/support/comparison.hpp"
#include "tests/support/fftw_plan.hpp"

namespace lamina::bench {

using c64 = std::complex<float>;

template <class Real>
void fill_with_noise(const Array<Real>& array) {
    std::mt19937 generator(static_cast<unsigned>(array.size()));
    std::uniform_real_distribution<Real> noise(-1, 1);
    for (Real& value : host_span(array)) value = noise(generator);
}

template <class T>
void require_agreement(const Array<T>& ours, const Array<T>& theirs) {
    const std::span<T> got = host_span(ours);
    const std::span<T> want = host_span(theirs);
    double largest = 0;
    for (const T& value : want) largest = std::max<double>(largest, std::abs(value));
    const auto is_near = [&](const T& left, const T& right) { return std::abs(left - right) < 1e-5 * largest; };
    if (!std::equal(got.begin(), got.end(), want.begin(), want.end(), is_near)) {
        throw std::runtime_error("the answer differs from the peer's");
    }
}

// Zero threads are lamina's default.
inline std::function<void()> on_threads(int threads, std::function<void()> work) {
    return [threads, work = std::move(work)] {
        set_cpu_threads(threads);
        work();
        set_cpu_threads(0);
    };
}

inline bool compare_on_host(const std::string& work, const std::string& peer, double target,
                            Contestants (*prepare)(const Queue&, int threads)) {
    for (const bool is_serial : {true, false}) {
        const auto prepare_on = [=](const Device& device) -> std::optional<Contestants> {
            if (device.info().backend != Backend::host) return std::nullopt;
            const int threads = is_serial ? 1 : cpu_threads();
            if (fftwf_init_threads() == 0 || fftw_init_threads() == 0) throw std::runtime_error("FFTW has no threads");
            fftwf_plan_with_nthreads(threads);
            fftw_plan_with_nthreads(threads);
            const Contestants both = prepare(Queue(device), threads);
            return Contestants{on_threads(threads, both.ours), on_threads(threads, both.peer)};
        };
        compare({work + (is_serial ? ", one thread" : ", all threads"), peer, target, prepare_on});
    }
    return true;
}

}  // namespace lamina::bench
