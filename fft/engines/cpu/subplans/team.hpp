// The threads of one transform, which stay together until it ends.
#pragma once

#include <atomic>
#include <cstdint>

#include <lamina/detail/function_ref.hpp>

#include "fft/engines/cpu/machine.hpp"

namespace lamina::detail::cpu {

// Waking a thread can take longer than a subplan does, so a transform is one parallel region. A leader runs the plan
// and offers the pieces of each subplan. Any free thread takes the next piece, so a late or slow one holds up no other.
class Team {
public:
    using Job = FunctionRef<void(Index piece, int worker)>;
    static constexpr int most_workers = 1024;
    static constexpr Index most_pieces = UINT16_MAX;

    // Calls `lead` on this thread, as worker 0.
    static void gather(int workers, FunctionRef<void(Team&)> lead);

    // For the leader. Returns when the workers numbered below `workers` have done every piece.
    void share(Index pieces, int workers, Job job);

private:
    // The leader takes pieces from the front and the others from the back, so a thread tends to get the data that it
    // had last time.
    struct alignas(std::uint64_t) Offer {
        std::uint16_t front;
        std::uint16_t back;
        std::int32_t workers;
    };

    // False if there was none for this worker.
    bool do_piece(int worker);

    alignas(cache_line_bytes) std::atomic<Offer> offer_{Offer{}};
    std::atomic<bool> is_dismissed_ = false;
    std::atomic<Index> pieces_left_ = 0;
    const Job* job_ = nullptr;  // read only by a worker that holds a piece
};

}  // namespace lamina::detail::cpu
