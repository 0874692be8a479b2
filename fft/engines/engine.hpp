// The engine interface. An engine takes a problem as it stands or declines it; staging and composing live above.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/queue/submission.hpp"
#include "fft/planner/problem.hpp"

namespace lamina::detail {

// A problem made ready to run, from many threads and on many queues at once, at any offsets of the stated alignment.
// It may be destroyed while its work is in flight.
class EnginePlan : public backend::Resource {
public:
    virtual std::size_t scratch_bytes() const = 0;

    // The submission has touched the operands. `scratch` is aligned as a pool's blocks are, and has no memory if none
    // was asked for. No byte outside the output's elements and the scratch is written, unless may_overwrite_input.
    virtual void run(Submission& submission, const Operand& input, const Operand& output,
                     backend::Region scratch) const = 0;
};

// One for each engine and device, for the life of the process.
class FftEngine : public backend::Resource {
public:
    virtual fft::Engine id() const = 0;

    // Why it does not take the problem, or none if it does. A pure function: it builds nothing.
    // Every engine takes a packed, aligned, unscaled, one-axis complex transform of a power of two, in place or not.
    virtual std::optional<std::string> declines(const Problem& problem) const = 0;

    // Whether it applies Problem::scale. If not, it is asked for a scale of 1, and the layer above scales the output.
    virtual bool applies_scale(const Problem& problem) const = 0;

    // How it reaches a view that starts this far into its allocation: direct, or by a sub-buffer.
    virtual fft::Route route(std::size_t offset_in_allocation) const = 0;

    // For a problem that it does not decline. This is where kernels are built.
    virtual std::shared_ptr<const EnginePlan> plan(const Problem& problem) = 0;
};

// Each engine's folder has `std::unique_ptr<FftEngine> make_engine(DeviceState&)`, which gives null for a device that
// it cannot run on. fft/engines/engines.cpp lists them.

}  // namespace lamina::detail
