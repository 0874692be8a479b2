// Whether strided layouts share bytes. The question is NP-complete, so the search is bounded, and undecided is "may".
#pragma once

#include <lamina/detail/aliasing.hpp>

namespace lamina::detail {

// Both offsets count from the same origin. Interleaved layouts, such as x[0::2] and x[1::2], do not overlap.
bool may_overlap(const Layout& first, const Layout& second);

}  // namespace lamina::detail
