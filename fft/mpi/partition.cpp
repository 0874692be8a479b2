// Chooses the axes to split and the grid of ranks.
#include "fft/mpi/partition.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace lamina::detail::distributed {
namespace {

// The axes along which the signal may be split, best first. A batch axis needs no exchange, so it comes first if it is
// long enough for every rank. The last transformed axis is never split, because it is transformed before any exchange.
std::vector<Index> splittable_axes(const GlobalProblem& problem, Index rank_count) {
    const Shape& shape = problem.signal_shape;
    std::vector<Index> axes;
    for (Index axis = 0; axis < std::ssize(shape); ++axis) {
        if (axis != problem.axes[-1]) axes.push_back(axis);
    }
    const auto cost = [&](Index axis) {
        if (contains(problem.axes, axis)) return Index{1};
        return shape[axis] >= rank_count ? 0 : 1 + rank_count - shape[axis];
    };
    std::stable_sort(axes.begin(), axes.end(), [&](Index left, Index right) { return cost(left) < cost(right); });
    return axes;
}

bool is_split(const Stage& stage, Index axis) { return stage.split_axes[0] == axis || stage.split_axes[1] == axis; }

// The outermost axis that is not split yet and is at least `parts` long. If there is none, the longest unsplit one.
Index next_axis_to_split(const Shape& shape, const Stage& stage, Index parts) {
    std::optional<Index> best;
    for (Index axis = 0; axis < std::ssize(shape); ++axis) {
        if (!is_split(stage, axis) && (!best || std::min(shape[axis], parts) > shape[*best])) best = axis;
    }
    return best.value();
}

Partition on_grid(const GlobalProblem& problem, const std::vector<Index>& splittable, Grid grid) {
    Stage stage;
    for (const std::size_t dimension : {0, 1}) {
        if (grid[dimension] > 1) stage.split_axes[dimension] = splittable[dimension];
    }
    for (const Index axis : problem.axes) {
        if (!is_split(stage, axis)) stage.transformed.push_back(axis);
    }
    Partition partition{problem.spectrum_shape(), grid, {stage}};
    for (const std::size_t dimension : {1, 0}) {
        const std::optional<Index> axis = stage.split_axes[dimension];
        if (!axis || !contains(problem.axes, *axis)) continue;
        stage.split_axes[dimension] = next_axis_to_split(partition.shape, stage, grid[dimension]);
        stage.transformed = {*axis};
        partition.stages.push_back(stage);
    }
    return partition;
}

// Ranks the candidate grids; the lowest wins. In order, we prefer pencils if they were asked for, no idle rank, two
// split axes, a light load on the busiest rank, and a square grid. Loads are compared in eighths of a fair share, so
// that the odd length of a halved axis does not favour a lopsided grid.
auto grid_cost(const Partition& partition, mpi::Decomposition wanted) {
    const Grid& grid = partition.grid;
    const bool splits_one_axis = grid[0] == 1 || grid[1] == 1;
    const bool leaves_ranks_idle = volume(partition.box(partition.stages.front(), grid[0] * grid[1] - 1)) == 0;
    Index heaviest = 0;
    for (const Stage& stage : partition.stages) heaviest = std::max(heaviest, volume(partition.box(stage, 0)));
    const Index fair_share = std::max<Index>(element_count(partition.shape) / (grid[0] * grid[1]), 1);
    return std::tuple(splits_one_axis && wanted == mpi::Decomposition::pencils, leaves_ranks_idle, splits_one_axis,
                      8 * heaviest / fair_share, std::abs(grid[0] - grid[1]));
}

}  // namespace

Box Partition::box(const Stage& stage, Index rank) const {
    Box result{{}, shape};
    while (result.start.size() < shape.size()) result.start.push_back(0);
    const Grid position{rank / grid[1], rank % grid[1]};
    for (const std::size_t dimension : {0, 1}) {
        const std::optional<Index> axis = stage.split_axes[dimension];
        if (!axis) continue;
        const Index share = shape[*axis] / grid[dimension];
        const Index longer_shares = shape[*axis] % grid[dimension];
        result.start[*axis] = position[dimension] * share + std::min(position[dimension], longer_shares);
        result.shape[*axis] = share + (position[dimension] < longer_shares ? 1 : 0);
    }
    return result;
}

Shape Partition::smallest_shape(const Stage& stage) const {
    Shape smallest;
    for (const Index length : box(stage, grid[0] * grid[1] - 1).shape) smallest.push_back(std::max<Index>(length, 1));
    return smallest;
}

std::vector<Index> Partition::group(const Stage& from, const Stage& to, Index rank) const {
    const bool is_along_first = from.split_axes[0] != to.split_axes[0];
    const Index first = is_along_first ? rank % grid[1] : rank - rank % grid[1];
    std::vector<Index> ranks;
    for (Index index = 0; index < grid[is_along_first ? 0 : 1]; ++index) {
        ranks.push_back(first + index * (is_along_first ? grid[1] : 1));
    }
    return ranks;
}

Partition partition_of(const GlobalProblem& problem, Index rank_count) {
    const std::vector<Index> splittable = splittable_axes(problem, rank_count);
    const Dims& grid = problem.distribution.grid;
    if (!grid.empty()) return on_grid(problem, splittable, {grid[0], grid[1]});

    const mpi::Decomposition wanted = problem.distribution.decomposition;
    const bool has_enough_planes = problem.signal_shape[splittable.front()] >= rank_count;
    Partition best = on_grid(problem, splittable, {rank_count, 1});
    if (splittable.size() == 1 || wanted == mpi::Decomposition::slabs ||
        (wanted == mpi::Decomposition::automatic && has_enough_planes)) {
        return best;
    }
    for (Index rows = rank_count / 2; rows >= 1; --rows) {
        if (rank_count % rows != 0) continue;
        Partition other = on_grid(problem, splittable, {rows, rank_count / rows});
        if (grid_cost(other, wanted) < grid_cost(best, wanted)) best = std::move(other);
    }
    return best;
}

Box signal_box_of(const GlobalProblem& problem, const Partition& partition, Index rank) {
    Box box = partition.box(partition.stages.front(), rank);
    box.shape[problem.axes[-1]] = problem.signal_shape[problem.axes[-1]];
    return box;
}

}  // namespace lamina::detail::distributed
