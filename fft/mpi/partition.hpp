// Which rank holds what, from the signal through each exchange to the spectrum.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "fft/mpi/boxes.hpp"
#include "fft/mpi/global_problem.hpp"

namespace lamina::detail::distributed {

// The number of ranks along each dimension of their grid. Rank r sits at (r / grid[1], r % grid[1]).
using Grid = std::array<Index, 2>;

// One way in which the array is spread over the ranks. Successive stages differ along one dimension of the grid.
struct Stage {
    std::array<std::optional<Index>, 2> split_axes;  // the array axis that each dimension of the grid splits, if any
    Axes transformed;                                // the axes that first become whole here; a halved axis is last
};

struct Partition {
    Shape shape;  // of the spectrum
    Grid grid;
    std::vector<Stage> stages;  // one to three: the first is the signal's, the last the spectrum's

    // What `rank` holds. Along an axis, shares differ by at most one and the longer come first, so rank 0's is largest.
    Box box(const Stage& stage, Index rank) const;
    // Along each axis, the shortest length that a box with elements has.
    Shape smallest_shape(const Stage& stage) const;
    // The ranks that exchange data with `rank` between two successive stages, ascending, and itself included.
    std::vector<Index> group(const Stage& from, const Stage& to, Index rank) const;
};

Partition partition_of(const GlobalProblem& problem, Index rank_count);

// The rank's box at the first stage, but with the signal's full length along a halved axis.
Box signal_box_of(const GlobalProblem& problem, const Partition& partition, Index rank);

}  // namespace lamina::detail::distributed
