// A small assignment, ready to run again on other arrays of the same layouts and with other numbers.
#pragma once

#include <optional>
#include <vector>

#include "expressions/host/worker.hpp"
#include "expressions/repeats/assignment_pattern.hpp"

namespace lamina::detail::expressions {

// For one thread at a time. It holds no array, and nothing of a driver's.
class PreparedAssignment : backend::Resource {
public:
    // Whether one thread would do all of the pass, and each of its scalars is a number of the formula as it stands.
    static bool suits(const Pass& pass, const Shape& shape);

    // For a call that has passed its checks. `pass` reads the arrays of `sources` and writes `out` where they lie.
    PreparedAssignment(const DeviceState& device, const TypedView& out, const Outline& formula, const Sources& sources,
                       Pass pass);

    std::size_t bytes() const;

    // False, with no array changed, unless the call would pass the same checks and make the same pass.
    bool try_run(const Queue& queue, const View& out, NumberType type, const Outline& formula);

private:
    struct OnHost {
        explicit OnHost(const Pass& pass);

        BlockProgram blocks;
        std::shared_ptr<const MachineCode> code;
        Worker worker;
        std::vector<std::byte*> addresses;
        bool is_one_tile;
    };

    void run_at_once(OnHost& host, const Outline& formula) const;
    void launch(const Queue& queue, const View& out, const Outline& formula);

    const DeviceState& device_;
    Pass pass_;
    AssignmentPattern pattern_;
    std::optional<OnHost> on_host_;  // none on a device that runs kernels
};

}  // namespace lamina::detail::expressions
