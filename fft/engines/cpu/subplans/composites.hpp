// Subplans made of other subplans.
#pragma once

#include <vector>

#include "core/layout/loops.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"

namespace lamina::detail::cpu {

// Each of these runs `first` and then `second`. Its name says where the array between the two is kept.
SubplanPointer chain_through_input(SubplanPointer first, SubplanPointer second);
SubplanPointer chain_through_output(SubplanPointer first, SubplanPointer second);
SubplanPointer chain_through_scratch(SubplanPointer first, Index middle_bytes, SubplanPointer second);

SubplanPointer shifted(SubplanPointer subplan, Index input_shift, Index output_shift);

struct Repetition {
    std::vector<Loop> loops;  // at least one
    SubplanPointer body;
    SubplanPointer last_body = nullptr;  // if set, it replaces the body at the end of the innermost loop
    Index item_bytes = 0;                // the data of one run of the body
    // How much of the next item to prefetch during this one. If both are zero, the body does its own prefetching.
    Index prefetched_input_bytes = 0;
    Index prefetched_output_bytes = 0;
};

// Runs the body once for each item. Each thread takes whole items, unless there are so few that all must share each.
SubplanPointer repeated(Repetition repetition);

}  // namespace lamina::detail::cpu
