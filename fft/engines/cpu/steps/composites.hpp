// Steps made of other steps.
#pragma once

#include <vector>

#include "core/layout/loops.hpp"
#include "fft/engines/cpu/steps/step.hpp"

namespace lamina::detail::cpu {

// Each runs `first` and then `second`, and is named for where the array between them lives.
StepPointer chain_through_input(StepPointer first, StepPointer second);
StepPointer chain_through_output(StepPointer first, StepPointer second);
StepPointer chain_through_scratch(StepPointer first, Index middle_bytes, StepPointer second);

StepPointer shifted(StepPointer step, Index input_shift, Index output_shift);

struct Repetition {
    std::vector<Loop> loops;  // at least one
    StepPointer body;
    StepPointer last_body = nullptr;  // if set, it replaces the body at the end of the innermost loop
    Index item_bytes = 0;             // the data of one run of the body
    // How much of the next item to fetch meanwhile. With neither, the body is left to look ahead by itself.
    Index prefetched_input_bytes = 0;
    Index prefetched_output_bytes = 0;
};

// With enough items each thread takes whole ones. With few, all threads share each in turn.
StepPointer repeated(Repetition repetition);

}  // namespace lamina::detail::cpu
