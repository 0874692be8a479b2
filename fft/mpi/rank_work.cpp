// Chooses the resident stage and the sizes of pieces.
#include "fft/mpi/rank_work.hpp"

#include <algorithm>
#include <limits>

namespace lamina::detail::distributed {
namespace {

// MPI counts in ints, so a longer part goes as several messages.
constexpr Index most_message_bytes = Index{1} << 30;
// Latency dominates the time of a shorter message.
constexpr Index efficient_message_bytes = Index{128} << 10;
// A piece that is cut across the contiguous axis should still have whole cache lines.
constexpr Index efficient_row_elements = 16;
// An engine's scratch grows with the data that it is given at once, so the resident stage is cut into pieces too.
constexpr Index resident_pieces = 8;

class RankWorkBuilder {
public:
    RankWorkBuilder(const GlobalProblem& problem, const Partition& partition, fft::Direction direction, Index rank,
                    Index device_piece_bytes)
        : problem_(problem),
          partition_(partition),
          is_forward_(direction == fft::Direction::forward),
          rank_(rank),
          device_piece_bytes_(device_piece_bytes),
          stages_(partition.stages) {
        if (!is_forward_) std::reverse(stages_.begin(), stages_.end());
    }

    RankWork build() const {
        const std::size_t resident = resident_stage();
        RankWork result{own_box(stages_.front()), {}, own_box(stages_[resident]), {}, {}, own_box(stages_.back())};
        if (resident > 0) result.inward = exchange(Flow::inward, stages_.front(), stages_[resident]);
        result.transforms = resident_transforms(stages_[resident]);
        if (resident + 1 < stages_.size()) result.outward = exchange(Flow::outward, stages_.back(), stages_[resident]);
        if (stages_.size() == 1) result.whole = transform(problem_.axes, BoxSplitter(result.resident.shape, {}, 0));
        return result;
    }

private:
    Box own_box(const Stage& stage) const { return partition_.box(stage, rank_); }

    // Picks the stage that exists as a whole array. Of two we prefer the second, because a complex output can then
    // double as the work array; for a real output we prefer the first. We drop the preference if it would leave the
    // outer stage with fewer pieces, as when that is a slab of a few planes.
    std::size_t resident_stage() const {
        if (stages_.size() != 2) return stages_.size() / 2;
        const auto pieces_around = [&](std::size_t resident) {
            const Stage& outer = stages_[1 - resident];
            return std::min(finest_cut(outer, exchange_cuts(outer, stages_[resident])), least_pieces);
        };
        const std::size_t preferred = problem_.is_real() && !is_forward_ ? 0 : 1;
        return pieces_around(preferred) >= pieces_around(1 - preferred) ? preferred : 1 - preferred;
    }

    Axes all_axes_but(const Axes& kept) const {
        Axes others;
        for (Index axis = 0; axis < std::ssize(partition_.shape); ++axis) {
            if (!contains(kept, axis)) others.push_back(axis);
        }
        return others;
    }

    // The axes along which an outer box may be cut into pieces. The transformed axes must stay whole. So must the axis
    // that the resident stage splits, or each piece would go to a single peer.
    Axes exchange_cuts(const Stage& outer, const Stage& resident) const {
        const std::size_t dimension = outer.split_axes[0] != resident.split_axes[0] ? 0 : 1;
        Axes cuts;
        for (const Index axis : all_axes_but(outer.transformed)) {
            if (resident.split_axes[dimension] != axis) cuts.push_back(axis);
        }
        return cuts;
    }

    // The most pieces that every box with elements can be cut into.
    Index finest_cut(const Stage& stage, const Axes& cuts) const {
        const Shape smallest = partition_.smallest_shape(stage);
        Index pieces = 1;
        for (const Index axis : cuts) pieces *= smallest[axis];
        return pieces;
    }

    PiecewiseTransform transform(const Axes& axes, const BoxSplitter& splitter) const {
        return {axes, problem_.is_real() && axes[-1] == problem_.axes[-1], splitter};
    }

    std::vector<PiecewiseTransform> resident_transforms(const Stage& stage) const {
        const Box box = own_box(stage);
        const auto in_pieces = [&](const Axes& axes) {
            return transform(axes, BoxSplitter(box.shape, all_axes_but(axes), volume(box) / resident_pieces));
        };
        if (finest_cut(stage, all_axes_but(stage.transformed)) >= resident_pieces)
            return {in_pieces(stage.transformed)};
        std::vector<PiecewiseTransform> one_axis_each;
        for (const Index axis : stage.transformed) one_axis_each.push_back(in_pieces({axis}));
        if (is_forward_) std::reverse(one_axis_each.begin(), one_axis_each.end());
        return one_axis_each;
    }

    Index piece_bytes(const Stage& outer, const Axes& cuts, Index peers) const {
        if (const std::size_t asked = problem_.distribution.piece_bytes; asked > 0) {
            return static_cast<Index>(std::min<std::size_t>(asked, std::numeric_limits<Index>::max()));
        }
        Index bytes = std::max(device_piece_bytes_, peers * efficient_message_bytes);
        if (contains(cuts, std::ssize(partition_.shape) - 1)) {
            const Index line = element_count(partition_.smallest_shape(outer)) / finest_cut(outer, cuts);
            bytes = std::max(bytes, efficient_row_elements * line * problem_.complex_bytes());
        }
        return bytes;
    }

    Exchange exchange(Flow flow, const Stage& outer, const Stage& resident) const {
        std::vector<Index> group = partition_.group(outer, resident, rank_);
        std::rotate(group.begin(), std::find(group.begin(), group.end(), rank_), group.end());
        std::vector<Peer> peers;
        peers.reserve(group.size());
        for (const Index rank : group) {
            peers.push_back({static_cast<int>(rank), partition_.box(outer, rank), partition_.box(resident, rank)});
        }

        const Axes cuts = exchange_cuts(outer, resident);
        const Index bytes = piece_bytes(outer, cuts, std::ssize(peers));
        const Index elements =
            std::min(bytes / problem_.complex_bytes(), element_count(partition_.smallest_shape(outer)) / least_pieces);
        const BoxSplitter splitter(partition_.box(outer, 0).shape, cuts, elements);
        return {flow,
                transform(outer.transformed, splitter),
                peers.front(),
                {peers.begin() + 1, peers.end()},
                std::clamp(bytes, problem_.complex_bytes(), most_message_bytes)};
    }

    const GlobalProblem& problem_;
    const Partition& partition_;
    bool is_forward_;
    Index rank_;
    Index device_piece_bytes_;
    std::vector<Stage> stages_;  // in the order of this direction
};

}  // namespace

Box Exchange::part(const Peer& from, const Peer& to, Index round) const {
    const bool is_inward = flow == Flow::inward;
    return intersection(transform.splitter.piece((is_inward ? from : to).outer, round),
                        (is_inward ? to : from).resident);
}

Index Exchange::buffer_elements() const {
    if (rounds() == 0) return 0;
    Index sent = 0;
    Index received = 0;
    for (const Peer& other : others) {
        sent += volume(part(self, other, 0));
        received += volume(part(other, self, 0));
    }
    return std::max({volume(piece(0)), sent, received});
}

RankWork rank_work_of(const GlobalProblem& problem, const Partition& partition, fft::Direction direction, Index rank,
                      Index device_piece_bytes) {
    return RankWorkBuilder(problem, partition, direction, rank, device_piece_bytes).build();
}

}  // namespace lamina::detail::distributed
