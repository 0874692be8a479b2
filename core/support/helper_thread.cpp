// Starting a helper, handing it work, and waiting on either side.
#include "core/support/helper_thread.hpp"

#include <omp.h>
#include <sched.h>
#include <strings.h>

#include <csignal>
#include <cstdlib>
#include <vector>

#include "core/support/futex.hpp"
#include "core/support/once.hpp"

namespace lamina::detail {
namespace {

constexpr int looks_between_yields = 1000;  // about 20 microseconds
constexpr std::chrono::milliseconds longest_spin{3};
// A yield that takes this long has let another thread use the core. That thread may keep it for a whole time slice,
// whereas one that is woken from sleep gets it back at once. So for a while we sleep early.
constexpr std::chrono::microseconds slow_yield{500};
constexpr std::chrono::milliseconds crowded_time{100};

bool may_spin() {
    return made_once([] {
        const char* policy = std::getenv("OMP_WAIT_POLICY");
        return policy == nullptr || strcasecmp(policy, "passive") != 0;
    });
}

void relax_processor() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
}

// Under OMP_PROC_BIND, OpenMP binds the main thread to one place, and a new thread would inherit that.
std::optional<cpu_set_t> processors_of_all_places() {
    if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() == 0) return std::nullopt;
    cpu_set_t all{};
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> processors(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, processors.data());
        for (const int processor : processors) CPU_SET(processor, &all);
    }
    return all;
}

// Signals are for the program's own threads, except those that a fault raises on the spot.
sigset_t signals_to_block() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int own : {SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGSYS, SIGTRAP}) sigdelset(&signals, own);
    return signals;
}

}  // namespace

template <class Condition>
bool Spinner::spin_until(const Condition& condition) {
    using Clock = std::chrono::steady_clock;
    if (!may_spin()) return condition();
    for (std::optional<Clock::time_point> start;;) {
        for (int look = 0; look < looks_between_yields; ++look) {
            if (condition()) return true;
            relax_processor();
        }
        const auto now = Clock::now();
        if (!start) start = now;
        if (now < crowded_until_ || now - *start > longest_spin) return false;
        sched_yield();
        if (const auto back = Clock::now(); back - now > slow_yield) crowded_until_ = back + crowded_time;
    }
}

std::unique_ptr<HelperThread> HelperThread::start() {
    std::unique_ptr<HelperThread> helper(new HelperThread);
    const auto processors = processors_of_all_places();
    const auto serve = [](void* self) -> void* {
        static_cast<HelperThread*>(self)->serve();
        return nullptr;
    };
    const sigset_t blocked = signals_to_block();
    sigset_t callers;
    pthread_t thread{};
    pthread_sigmask(SIG_BLOCK, &blocked, &callers);
    const bool has_started = pthread_create(&thread, nullptr, serve, helper.get()) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
    if (!has_started) return nullptr;

    helper->thread_ = thread;
    pthread_setname_np(thread, "lamina");
    if (processors) pthread_setaffinity_np(thread, sizeof *processors, &*processors);
    return helper;
}

HelperThread::~HelperThread() {
    if (!thread_ || origin_.is_inherited()) return;
    signal(State::dismissed);
    pthread_join(*thread_, nullptr);
}

void HelperThread::signal(State state) noexcept {
    if (state_.exchange(state) == State::asleep) wake_sleepers(state_);
}

void HelperThread::offer(const Share& share, const FloatingPointModes& modes) noexcept {
    share_ = share;
    modes_ = modes;
    signal(State::offered);
}

bool HelperThread::take_back() noexcept { return state_ == State::offered && change(State::offered, State::idle); }

void HelperThread::wait(Spinner& spinner) noexcept {
    if (spinner.spin_until([&] { return state_ != State::working; })) return;
    change(State::working, State::awaited);
    while (state_ == State::awaited) sleep_while(state_, State::awaited);
}

void HelperThread::serve() noexcept {
    for (Spinner spinner; state_ != State::dismissed;) {
        if (!spinner.spin_until([&] { return state_ != State::idle; })) {
            change(State::idle, State::asleep);
            while (state_ == State::asleep) sleep_while(state_, State::asleep);
        }
        if (!change(State::offered, State::working)) continue;
        modes_.apply();
        share_->run();
        if (state_.exchange(State::idle) == State::awaited) wake_sleepers(state_);
    }
}

}  // namespace lamina::detail
