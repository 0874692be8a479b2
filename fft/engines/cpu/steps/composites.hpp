// Steps made of other steps.
#pragma once

#include <vector>

#include "core/layout/loops.hpp"
#include "fft/engines/cpu/steps/step.hpp"

namespace lamina::detail::cpu {

// Each of these runs `first` and then `second`. Its name says where the array between the two is kept.
StepPointer chain_through_input(StepPointer first, StepPointer second);
StepPointer chain_through_output(StepPointer first, StepPointer second);
StepPointer chain_through_scratch(StepPointer first, Index middle_bytes, StepPointer second);

StepPointer shifted(StepPointer step, Index input_shift, Index output_shift);

struct Repetition {
    std::vector<Loop> loops;  // at least one
    StepPointer body;
    StepPointer last_body = nullptr;  // if set, it replaces the body at the end of the innermost loop
    Index item_bytes = 0;             // the data of one run of the body
    // How much of the next item to prefetch during this one. If both are zero, the body does its own prefetching.
    Index prefetched_input_bytes = 0;
    Index prefetched_output_bytes = 0;
};

// Runs the body once for each item. Each thread takes whole items, unless there are so few that all must share each.
StepPointer repeated(Repetition repetition);

}  // namespace lamina::detail::cpu
