// What one rank does in a call: the pieces that it transforms, and the part of each that it trades with each peer.
//
// A call goes through up to three stages (see partition.hpp). Only one, the *resident* stage, ever exists as a whole
// array. The *outer* stages exist a piece at a time: pieces of the input are transformed and sent *inward* to the
// resident stage, and pieces of the output are gathered *outward* from it and transformed. So a call needs one work
// array at most, even with two exchanges or with an output that overlaps the input.
#pragma once

#include <optional>
#include <vector>

#include "fft/mpi/partition.hpp"

namespace lamina::detail::distributed {

// An exchange needs up to seven buffers, each as large as a piece. With this many pieces they hold under half of a box.
inline constexpr Index least_pieces = 16;

// A transform of some whole axes, piece by piece.
struct PiecewiseTransform {
    Axes axes;
    bool is_real;  // whether the last of them is the halved one
    BoxSplitter splitter;
};

struct Peer {
    int rank;
    Box outer;  // the rank's box at the outer stage
    Box resident;
};

// Towards the resident stage, or away from it.
enum class Flow { inward, outward };

// The move between an outer stage and the resident one. Round n moves piece n of every rank's outer box.
struct Exchange {
    Flow flow;
    PiecewiseTransform transform;  // of the outer stage
    Peer self;
    std::vector<Peer> others;  // starting from the next rank, so that not all ranks send to the same one first
    Index longest_message_bytes;

    Index rounds() const { return transform.splitter.count(); }
    Box piece(Index round) const { return transform.splitter.piece(self.outer, round); }
    // The box that `from` sends to `to` in a round. If they are the same rank, it is the part that stays there.
    Box part(const Peer& from, const Peer& to, Index round) const;
    // The most that this rank transforms, sends or receives in any round.
    Index buffer_elements() const;
};

struct RankWork {
    Box input;
    std::optional<Exchange> inward;  // none: the input is at the resident stage
    Box resident;
    std::vector<PiecewiseTransform> transforms;  // of the resident stage, in order
    std::optional<Exchange> outward;             // none: the output is at the resident stage
    Box output;
    // With no exchange, all axes can be transformed in one piece. A call does that if the scratch for it is small.
    std::optional<PiecewiseTransform> whole = {};
};

// `device_piece_bytes` is the size of piece that the device works best on. It must be the same on every rank.
RankWork rank_work_of(const GlobalProblem& problem, const Partition& partition, fft::Direction direction, Index rank,
                      Index device_piece_bytes);

}  // namespace lamina::detail::distributed
