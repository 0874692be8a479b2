// A small assignment on the host, ready to run again on other arrays of the same layouts and with other numbers.
#pragma once

#include <vector>

#include "core/memory/known_layout.hpp"
#include "expressions/host/outline.hpp"
#include "expressions/host/worker.hpp"
#include "expressions/ir/lowering.hpp"

namespace lamina::detail::expressions {

// For one thread at a time. It holds no array.
class PreparedAssignment : backend::Resource {
public:
    // Whether one thread would do all of the pass, and each of its scalars is a number of the formula as it stands.
    static bool suits(const Pass& pass, const Shape& shape);

    // For a call that has passed its checks. `pass` reads the arrays of `sources` and writes `out` where they lie.
    PreparedAssignment(const TypedView& out, const Outline& formula, const Sources& sources, Pass pass);

    std::size_t bytes() const;

    // False, with no array changed, unless the call would pass the same checks and make the same pass.
    bool try_run(const DeviceState& host, const View& out, NumberType type, const Outline& formula);

private:
    // `node` is a position in the outline.
    struct Mention {
        std::size_t node;
        std::size_t operand;
        bool is_first;         // of this operand; lowering gives equal views one operand
        bool may_be_in_place;  // it has the output's type, and steps as the output does
        KnownLayout layout;
    };
    struct Counter {
        std::size_t node;
        KnownLayout layout;
    };
    // Two mentions of one number, which the program has only once.
    struct Twins {
        std::size_t first;
        std::size_t second;
    };
    struct Scalar {
        int value;
        Lane lane;
        std::size_t node;
        int part;
    };

    void note_array(const TypedView& out, const TypedView& array, std::size_t node, const Sources& sources);
    bool bind_arrays(const DeviceState& host, const View& out, std::span<const Node* const> nodes);
    bool bind_numbers(std::span<const Node* const> nodes);
    void run();

    std::vector<std::uint64_t> signatures_;
    NumberType output_type_;
    KnownLayout output_;
    std::vector<Mention> mentions_;
    std::vector<Counter> counters_;
    std::vector<Twins> twins_;
    std::vector<Scalar> scalars_;

    Pass pass_;
    BlockProgram blocks_;
    std::shared_ptr<const MachineCode> code_;
    Worker worker_;
    std::vector<std::byte*> addresses_;  // of each operand's element (0, ..., 0), in the latest call
    bool is_one_tile_;
};

}  // namespace lamina::detail::expressions
