// Checks and describes what a plan is asked for.
#include "fft/mpi/global_problem.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "core/support/message.hpp"

namespace lamina::detail::distributed {
namespace {

Axes canonical_axes(const Axes& given, Index dimensions, bool is_real) {
    std::vector<Index> axes(given.begin(), given.end());
    if (axes.empty()) {
        axes.resize(dimensions);
        std::iota(axes.begin(), axes.end(), 0);
    }
    for (Index& axis : axes) axis = (axis + dimensions) % dimensions;
    std::sort(axes.begin(), axes.end() - (is_real ? 1 : 0));
    return axes;
}

void check_distribution(const mpi::Distribution& distribution, const Shape& shape, Index rank_count) {
    const auto decomposition = distribution.decomposition;
    if (decomposition < mpi::Decomposition::automatic || decomposition > mpi::Decomposition::pencils) {
        throw InvalidArgument(message(static_cast<int>(decomposition), " is not a value of mpi::Decomposition"));
    }
    const Dims& grid = distribution.grid;
    if (grid.empty()) return;
    if (grid.size() != 2 || grid[0] < 1 || rank_count % grid[0] != 0 || grid[1] != rank_count / grid[0]) {
        throw InvalidArgument(
            message("the grid is ", grid, ", expected two counts whose product is the number of ranks, ", rank_count));
    }
    if (grid[1] > 1 && (shape.size() == 2 || decomposition == mpi::Decomposition::slabs)) {
        throw InvalidArgument(message("the grid ", grid, " splits a second axis, which ",
                                      shape.size() == 2 ? "needs three dimensions" : "slabs do not"));
    }
}

}  // namespace

SignalType GlobalProblem::spectrum_type() const {
    return type == SignalType::f32 || type == SignalType::c64 ? SignalType::c64 : SignalType::c128;
}

Shape GlobalProblem::spectrum_shape() const {
    Shape shape = signal_shape;
    if (is_real()) shape[axes[-1]] = shape[axes[-1]] / 2 + 1;
    return shape;
}

GlobalProblem global_problem_of(SignalType type, const Shape& signal_shape, const fft::Options& options,
                                const mpi::Distribution& distribution, Index rank_count) {
    if (signal_shape.size() < 2) {
        throw Unsupported(
            message("shape ", signal_shape, " has one dimension, and only two or more can be distributed"));
    }
    check_distribution(distribution, signal_shape, rank_count);
    GlobalProblem problem{type, signal_shape, {}, options.norm, distribution};
    problem.axes = canonical_axes(options.axes, std::ssize(signal_shape), problem.is_real());
    return problem;
}

std::string describe(const GlobalProblem& problem) {
    constexpr std::array types{"float", "double", "complex<float>", "complex<double>"};
    constexpr std::array norms{"backward", "ortho", "forward", "none"};
    constexpr std::array decompositions{"automatic", "slabs", "pencils"};
    const mpi::Distribution& distribution = problem.distribution;
    return message(types[static_cast<int>(problem.type)], " of shape ", problem.signal_shape, ", axes ", problem.axes,
                   ", norm ", norms[static_cast<int>(problem.norm)], ", decomposition ",
                   decompositions[static_cast<int>(distribution.decomposition)], ", grid ", distribution.grid,
                   " and piece_bytes ", distribution.piece_bytes);
}

}  // namespace lamina::detail::distributed
