// Chooses how to split a length, from a count of the vector instructions that each way would take.
#pragma once

#include <limits>
#include <map>
#include <vector>

#include "fft/engines/cpu/machine.hpp"
#include "fft/engines/cpu/variants.hpp"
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

// An opened row takes four steps too, with the first three in one kernel. A split row has its real and imaginary parts
// in vectors of their own.
enum class RowMethod { opened, split, four_step, rader, bluestein };

// For one contiguous line, spread over the lanes.
struct RowRecipe {
    double cost = impossible;
    RowMethod method = RowMethod::four_step;
    Index first_length = 0;  // of the first of the two transforms of four steps, or of the opening pass
    Index padded_length = 0;
    std::vector<Index> radices = {};  // of a split row
};

// What it takes to bring one vector into a panel, or to put it back.
struct MoveCosts {
    double copy;
    double transpose;
    double scalar;
};

class CostModel {
public:
    explicit CostModel(Precision precision, Variant variant = Variant::estimated)
        : precision_(precision), variant_(variant), unit_(vector_unit(precision)) {}

    const VectorUnit& unit() const { return unit_; }
    Index lanes() const { return unit_.lanes; }
    MoveCosts moves() const;
    // What to multiply the cost of a way by: less than 1 if the variant is that way.
    double weight(Variant way) const { return way == variant_ ? 0.5 : 1; }

    // The references last as long as the model.
    const ColumnRecipe& column(Index length);
    const RowRecipe& row(Index length);
    // Of an odd length, where only half of the spectrum is wanted or given.
    RowRecipe real_row(Index length);
    RowRecipe four_step(Index length);

private:
    Index point_bytes() const { return complex_bytes(precision_); }
    double vectors_in(Index points) const { return static_cast<double>(points) / static_cast<double>(lanes()); }
    const ColumnRecipe& passes(Index length);
    RowRecipe opened(Index length);
    RowRecipe split(Index length);
    const ColumnRecipe& split_passes(Index parts);
    RowRecipe bluestein(Index inputs, Index outputs);

    Precision precision_;
    Variant variant_;
    VectorUnit unit_;
    std::map<Index, ColumnRecipe> passes_;
    std::map<Index, ColumnRecipe> split_passes_;
    std::map<Index, ColumnRecipe> columns_;
    std::map<Index, RowRecipe> rows_;
};

}  // namespace lamina::detail::cpu
