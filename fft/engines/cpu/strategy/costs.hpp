// Chooses how to split a length, from a count of the vector instructions that each way would take.
#pragma once

#include <limits>
#include <map>
#include <vector>

#include "fft/engines/cpu/machine.hpp"
#include "fft/planner/problem.hpp"

namespace lamina::detail::cpu {

inline constexpr double impossible = std::numeric_limits<double>::infinity();

enum class ColumnMethod { mixed_radix, rader, bluestein };

// For lines in the lanes of a panel. The cost is for one vector of lines.
struct ColumnRecipe {
    double cost = impossible;
    ColumnMethod method = ColumnMethod::mixed_radix;
    std::vector<Index> radices = {};
    Index padded_length = 0;
};

// An opened row takes four steps too, with the first three in one kernel.
enum class RowMethod { opened, four_step, bluestein };

// For one contiguous line, spread over the lanes.
struct RowRecipe {
    double cost = impossible;
    RowMethod method = RowMethod::four_step;
    Index first_length = 0;  // of the first of the two transforms of four steps, or of the opening pass
    Index padded_length = 0;
};

// What it takes to bring one vector into a panel, or to put it back.
struct MoveCosts {
    double copy;
    double transpose;
    double scalar;
};

class CostModel {
public:
    explicit CostModel(Precision precision) : precision_(precision), unit_(vector_unit(precision)) {}

    const VectorUnit& unit() const { return unit_; }
    Index lanes() const { return unit_.lanes; }
    MoveCosts moves() const;

    // The references last as long as the model.
    const ColumnRecipe& column(Index length);
    const RowRecipe& row(Index length);

private:
    Index point_bytes() const { return complex_bytes(precision_); }
    const ColumnRecipe& passes(Index length);
    RowRecipe opened(Index length);
    RowRecipe four_step(Index length);

    Precision precision_;
    VectorUnit unit_;
    std::map<Index, ColumnRecipe> passes_;
    std::map<Index, ColumnRecipe> columns_;
    std::map<Index, RowRecipe> rows_;
};

}  // namespace lamina::detail::cpu
