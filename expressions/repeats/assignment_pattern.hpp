// All that checking and lowering an assignment depended on, by which a later call is seen to need the same pass.
#pragma once

#include <vector>

#include "core/memory/known_layout.hpp"
#include "expressions/ir/lowering.hpp"
#include "expressions/repeats/outline.hpp"

namespace lamina::detail::expressions {

// For one thread at a time. It holds no array.
class AssignmentPattern {
public:
    // Below, `node` is a position in an outline.
    struct Mention {
        std::size_t node;
        std::size_t operand;
        bool is_first;         // of this operand, since lowering may give equal views one
        bool may_be_in_place;  // it has the output's type, and steps as the output does
        KnownLayout layout;
    };
    struct Scalar {
        int value;  // its position in the program
        Lane lane;
        std::size_t node;
        int part;

        Word word_in(const Outline& formula) const { return word_of(*formula.nodes()[node], part, lane); }
    };

    // For a call that has passed its checks. The program reads the arrays of `sources` and writes `out` where they lie.
    AssignmentPattern(const TypedView& out, const Outline& formula, const Sources& sources, const Program& program);

    // Whether the call would pass the same checks and make the same pass, but for its addresses and scalars.
    bool matches(const DeviceState& device, const View& out, NumberType type, const Outline& formula);

    // Of each operand's element (0, ..., 0), in the call that matched last. Zero for one with no memory.
    std::span<const backend::Position> positions() const { return positions_; }
    std::span<const Mention> mentions() const { return mentions_; }
    std::span<const Scalar> scalars() const { return scalars_; }
    std::size_t bytes() const;

private:
    struct Counter {
        std::size_t node;
        KnownLayout layout;
    };
    // Two mentions of one number, which the program has only once.
    struct Twins {
        std::size_t first;
        std::size_t second;
    };

    void note_array(const TypedView& out, const Node& node, std::size_t at, const Sources& sources);
    bool matches_arrays(const DeviceState& device, const View& out, std::span<const Node* const> nodes);

    std::vector<std::uint64_t> signatures_;
    NumberType output_type_;
    KnownLayout output_;
    std::vector<Mention> mentions_;
    std::vector<Counter> counters_;
    std::vector<Twins> twins_;
    std::vector<Scalar> scalars_;
    std::vector<backend::Position> positions_;
};

}  // namespace lamina::detail::expressions
