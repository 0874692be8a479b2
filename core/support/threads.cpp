// Threads through OpenMP, and the setting for their number.
#include "core/support/threads.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>

#include <omp.h>

#include <lamina/errors.hpp>
#include <lamina/threads.hpp>

#include "core/support/environment.hpp"
#include "core/support/message.hpp"

namespace lamina {
namespace {

std::atomic<int> chosen_thread_count = 0;

int default_thread_count() {
    const auto setting = detail::environment("LAMINA_THREADS");
    if (!setting) return omp_get_max_threads();
    int count = 0;
    const char* end = setting->data() + setting->size();
    const auto parsed = std::from_chars(setting->data(), end, count);
    if (parsed.ec != std::errc{} || parsed.ptr != end || count < 1) {
        detail::fail<InvalidArgument>("LAMINA_THREADS", "'", *setting, "' is not a positive whole number");
    }
    return count;
}

// ThreadSanitizer cannot see into OpenMP's runtime, so the hand-over to and from the workers is also made through
// `started` and `ended`, and this function, which only passes `work` along, is not instrumented.
struct Team {
    std::atomic<bool> started = false;
    std::atomic<int> ended = 0;
    int workers = 0;
    const detail::FunctionRef<void(int)>* work = nullptr;
};

[[gnu::noinline]] void serve(Team& team) {
    team.started.load(std::memory_order_acquire);
    for (int worker = omp_get_thread_num(); worker < team.workers; worker += omp_get_num_threads()) {
        (*team.work)(worker);
    }
    team.ended.fetch_add(1, std::memory_order_release);
}

[[gnu::no_sanitize_thread]] void start(Team* team, int workers) {
#pragma omp parallel num_threads(workers) default(none) firstprivate(team)
    serve(*team);
}

}  // namespace

int cpu_threads() {
    if (const int chosen = chosen_thread_count.load(std::memory_order_relaxed); chosen > 0) return chosen;
    static const int by_default = default_thread_count();
    return by_default;
}

void set_cpu_threads(int count) {
    if (count < 0) detail::fail<InvalidArgument>("set_cpu_threads", "the count ", count, " is negative");
    chosen_thread_count = count;
}

namespace detail {

int thread_count() { return cpu_threads(); }

void run_in_parallel(int workers, FunctionRef<void(int)> work) {
    if (workers <= 1) {
        if (workers == 1) work(0);
        return;
    }
    Team team{.workers = workers, .work = &work};
    team.started.store(true, std::memory_order_release);
    start(&team, workers);
    team.ended.load(std::memory_order_acquire);
}

void parallel_for(Index count, Index grain, FunctionRef<void(Index, Index)> work) {
    if (count <= 0) return;
    const Index workers = std::clamp<Index>(count / std::max<Index>(grain, 1), 1, thread_count());
    const auto boundary = [&](Index worker) { return worker * (count / workers) + std::min(worker, count % workers); };
    run_in_parallel(static_cast<int>(workers), [&](int worker) { work(boundary(worker), boundary(worker + 1)); });
}

}  // namespace detail
}  // namespace lamina
