// The second step of a fused call: its arrays as an engine takes them, with the overlap rule applied.
#pragma once

#include <vector>

#include "fft/plan/formulas.hpp"
#include "fft/planner/fusion.hpp"

namespace lamina::detail {

class FusedOperands {
public:
    // The output has elements, and the device reaches it. Of the transformed axes, one has several elements, and so
    // has a halved one. No table is awkward. Allocates nothing.
    FusedOperands(const FusedCall& call, const CallFormulas& formulas, const planner::Specification& specification);

    const FusedProblem& problem() const { return problem_; }

    // The copies that go with the engine's work, and the scratch that they take.
    Index copies() const { return std::ssize(copied_) + (row_ends_ ? 2 : 0); }
    std::size_t scratch_bytes() const;
    // Why an array of that side's formula is copied first, or empty.
    const std::string& staged_because(Side side) const { return staged_because_[side == Side::input ? 0 : 1]; }

    // Makes the copies round `transform`, which gets a view for each of the problem's arrays.
    void run(const Queue& queue, const Pool& pool, FunctionRef<void(std::span<const View>)> transform) const;

private:
    int add(const View& view, NumberType type);
    int add_indexing(const View& view, NumberType type, expressions::Role role);
    int add_copy(const View& view, NumberType type, Side side, std::string_view because);
    Formula add_formula(const expressions::Lowered& lowered, Side side);
    bool lies_in_place(const View& input, NumberType type) const;
    void offer_output_work(const CallFormulas& formulas);
    void offer_input_work(const CallFormulas& formulas, bool may_overwrite);
    FusedArray array_of(const Layout& layout, Index address, NumberType type) const;

    const View& output_;
    Index halved_axis_;         // of the caller's shape; only a real transform has one
    std::vector<Index> order_;  // for each of the problem's axes, the caller's
    FusedProblem problem_;
    std::vector<View> views_;
    std::vector<int> copied_;
    std::array<std::string, 2> staged_because_;
    // The part of input_work that the output does not cover, if the caller wants it kept.
    std::optional<View> row_ends_;
};

}  // namespace lamina::detail
