// The first step of a fused call: its two formulas, checked and made into programs.
#pragma once

#include <optional>
#include <string_view>

#include <lamina/detail/fused.hpp>

#include "expressions/ir/lowering.hpp"
#include "fft/planner/check.hpp"

namespace lamina::detail {

// One call of a plan with formulas. `operation` names it in errors.
struct FusedCall {
    std::string_view operation;
    fft::Direction direction;
    const SharedNode& input;
    const TypedView& output;
    NodeMap map;
    const std::optional<Pool>& pool;
};

class CallFormulas {
public:
    // Calls the map. Throws what assign would for formulas that do not fit, in the name of the call.
    CallFormulas(const FusedCall& call, const planner::Specification& specification, DeviceState& device);

    // The transform's own types of number.
    NumberType input_type() const { return input_type_; }
    NumberType bin_type() const { return bin_type_; }
    // The input, if it is an array of the transform's own type. Else null.
    const View* plain_input() const { return plain_input_; }
    // Whether the output is just the transform's result.
    bool is_output_plain() const { return is_output_plain_; }
    // For the call's scratch.
    const Pool& pool() const { return pool_; }

    // The programs, with the inputs that they walk broadcast to the transform's input and output.
    const expressions::Lowered& load() const { return load_; }
    const expressions::Lowered& store() const { return store_; }
    // Whether an input of store() stands for the transform's result.
    static bool is_bin(const View& input) { return input.layout.offset == expressions::stand_in_offset; }
    // Whether take() has a table that must be copied first or is empty, which only a pass of its own sees to.
    bool has_awkward_table(const View& output) const;
    // Whether the map reads any byte of this view.
    bool map_reads(const View& view) const;

    // The map's formula, with this array as the transform's result.
    SharedNode map_of(const View& result) const;

private:
    NumberType input_type_;
    NumberType bin_type_;
    SharedNode bin_;
    SharedNode mapped_;
    const View* plain_input_ = nullptr;
    bool is_output_plain_ = false;
    Pool pool_;
    expressions::Lowered load_;
    expressions::Lowered store_;
};

}  // namespace lamina::detail
