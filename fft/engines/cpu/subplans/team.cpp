// Hands out the pieces of a subplan, with no locks.
#include "fft/engines/cpu/subplans/team.hpp"

#include <hwy/cache_control.h>

#include <thread>

#include "core/support/threads.hpp"

namespace lamina::detail::cpu {
namespace {

// Spins, then yields: with more threads than processors, the thread that we wait for may need this processor.
class Backoff {
public:
    void wait() {
        constexpr int spins_before_yielding = 200;
        if (spins_ < spins_before_yielding) {
            ++spins_;
            hwy::Pause();
        } else {
            std::this_thread::yield();
        }
    }

private:
    int spins_ = 0;
};

}  // namespace

void Team::gather(int workers, FunctionRef<void(Team&)> lead) {
    Team team;
    // If the workers run in turn, the leader is first and does everything.
    run_in_parallel(workers, [&](int worker) {
        if (worker == 0) {
            lead(team);
            team.is_dismissed_.store(true, std::memory_order_relaxed);
        }
        for (Backoff backoff; !team.is_dismissed_.load(std::memory_order_relaxed); backoff.wait()) {
            while (team.do_piece(worker)) backoff = {};
        }
    });
}

void Team::share(Index pieces, int workers, Job job) {
    job_ = &job;
    pieces_left_.store(pieces, std::memory_order_relaxed);
    hwy::FlushStream();
    offer_.store({0, static_cast<std::uint16_t>(pieces), workers}, std::memory_order_release);
    for (Backoff backoff; pieces_left_.load(std::memory_order_acquire) > 0;) {
        if (!do_piece(0)) backoff.wait();
    }
}

bool Team::do_piece(int worker) {
    Offer offer = offer_.load(std::memory_order_relaxed);
    while (offer.front < offer.back && worker < offer.workers) {
        Offer rest = offer;
        const Index piece = worker == 0 ? rest.front++ : --rest.back;
        if (!offer_.compare_exchange_weak(offer, rest, std::memory_order_acquire, std::memory_order_relaxed)) continue;
        (*job_)(piece, worker);
        hwy::FlushStream();  // streaming stores are not ordered by a release
        pieces_left_.fetch_sub(1, std::memory_order_release);
        return true;
    }
    return false;
}

}  // namespace lamina::detail::cpu
