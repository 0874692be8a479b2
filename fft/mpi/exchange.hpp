// Runs an exchange in rounds: while one round's messages travel, the next is packed and the previous one unpacked.
#pragma once

#include <array>
#include <vector>

#include "fft/mpi/communicator.hpp"
#include "fft/mpi/local_transforms.hpp"
#include "fft/mpi/workspace.hpp"

namespace lamina::detail::distributed {

// What all parts of one call share.
struct CallContext {
    const Communicator& communicator;
    const Queue& queue;
    fft::Direction direction;
    LocalTransforms& transforms;
};

class Pipeline {
public:
    // `outer` is the call's input or output. All allocation happens here, so run() can always send its messages.
    Pipeline(const CallContext& context, const Exchange& exchange, const Workspace& workspace, BoxView outer,
             BoxView resident);

    // Throws for a piece that the local plans would refuse.
    void check_pieces() const;

    // Collective. A rank that has failed does no more work on the device, but still sends and receives every message.
    void run(DeferredError& deferred);

private:
    // What goes to, or comes from, one peer in one round.
    struct Message {
        Box box;
        std::size_t buffer_offset = 0;
        std::span<std::byte> bytes;
        bool is_packed = true;  // false if `bytes` lie in the array itself, and not in a message buffer
    };

    // What one rank sends, or receives, in one round.
    struct RoundMessages {
        std::vector<Message> messages;  // one for each of the other peers
        std::size_t bytes = 0;
    };

    enum class Packing { pack, unpack };

    // The phases of a round, in order: lay out its messages, fill those to send, start all, and use those received.
    void address(Index round) noexcept;
    void produce(Index round);
    void post(Index round);
    void consume(Index round);

    // Lets MPI send or receive the contiguous parts of `array` where they lie, if it can reach that memory.
    void skip_packing(RoundMessages& traffic, const BoxView& array) const;
    // Packs the messages from `array` into their buffer, or unpacks them.
    void repack(Packing packing, const RoundMessages& traffic, const BoxView& array, const MessageBuffer& buffer) const;
    void keep_own_part(Index round) const;

    bool is_inward() const { return exchange_.flow == Flow::inward; }
    BoxView piece(Index round) const;
    BoxView source(Index round) const { return is_inward() ? piece(round) : resident_; }
    BoxView target(Index round) const { return is_inward() ? resident_ : piece(round); }
    bool has_piece(Index round) const { return volume(exchange_.piece(round)) > 0; }
    LocalTransform transform_of(Index round) const;

    const CallContext& context_;
    const Exchange& exchange_;
    const Workspace& workspace_;
    BoxView outer_;
    BoxView resident_;
    std::array<RoundMessages, 2> outgoing_;
    std::array<RoundMessages, 2> incoming_;
    PendingMessages pending_;
};

}  // namespace lamina::detail::distributed
