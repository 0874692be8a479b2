// The calls that a plan on the host can repeat with no lock, no allocation and no write to memory that threads share.
#pragma once

#include <array>
#include <atomic>

#include "core/memory/known_layout.hpp"
#include "fft/plan/choice.hpp"

namespace lamina::detail {

// A call that has passed every check, and is one launch that runs at once on the caller's own arrays.
class Shortcut {
public:
    Shortcut(const TransformCall& call, Precision precision, ImmediateCall immediate);

    bool has_layouts_of(const TransformCall& call) const {
        return input_.matches(call.input.layout) && output_.matches(call.output.layout);
    }
    // Whether a call with its layouts, on arrays at these addresses, is also like it in all else that routing asks.
    bool serves(const TransformCall& call, const std::byte* input, const std::byte* output) const;
    void run(const std::byte* input, std::byte* output) const {
        immediate_.plan->run_at(input + immediate_.input_offset, output + immediate_.output_offset);
    }

private:
    bool is_aligned(const std::byte* address) const {
        return (reinterpret_cast<std::uintptr_t>(address) & alignment_mask_) == 0;
    }
    bool has_aliasing_of(const TransformCall& call, Index distance) const;

    ImmediateCall immediate_;
    std::uintptr_t alignment_mask_;  // of a complex number
    bool input_is_aligned_;
    bool output_is_aligned_;
    Index distance_;  // from the input to the output of the first call: 0 in place, and otherwise they are disjoint
    KnownLayout input_;
    KnownLayout output_;
};

// They are only ever added, and live as long as the plan, which is why a call may use one without holding it.
class Shortcuts {
public:
    Shortcuts() = default;
    Shortcuts(const Shortcuts&) = delete;
    Shortcuts& operator=(const Shortcuts&) = delete;
    ~Shortcuts();

    // False, with nothing done, unless the call is like one that was added. So every mistake is left to the checks.
    bool try_run(const DeviceState& device, const TransformCall& call) const;
    // For a call that has been checked and routed to `runner`. It does nothing if the runner needs more than addresses,
    // or if there is no slot left.
    void add(const TransformCall& call, Precision precision, const Runner& runner);

private:
    using Slots = std::array<std::atomic<const Shortcut*>, 16>;  // null after the last

    std::array<Slots, 2> by_direction_{};
};

}  // namespace lamina::detail
