// The small assignments that a queue has run lately. Repeating one takes no lowering, and on the host no allocation.
#pragma once

#include <lamina/queue.hpp>

#include "expressions/ir/lowering.hpp"
#include "expressions/pass.hpp"

namespace lamina::detail::expressions {

// False, with nothing done, unless the call is like a recent one. So every mistake is left to the checks.
bool repeat_assignment(const Queue& queue, const View& out, NumberType type, const SharedNode& expression);

// Runs the pass of a checked call and remembers it, or gives false if it is not one to remember. The pass reads the
// arrays of `sources` and writes `out` where they lie.
bool run_and_remember(const Queue& queue, const TypedView& out, const SharedNode& expression, const Sources& sources,
                      const Pass& pass);

}  // namespace lamina::detail::expressions
