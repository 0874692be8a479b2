// A strided copy or fill as the fewest loops round one run of adjacent bytes.
#pragma once

#include <optional>

#include "core/layout/loops.hpp"

namespace lamina::detail {

struct Walk {
    std::vector<Loop> loops;  // outermost first, by falling target stride; none if one run is all
    Index run_bytes = 0;
    // Where the walk starts, counted from element (0, ..., 0).
    Index source_shift = 0;
    Index target_shift = 0;

    Index run_count() const;
    // The loop that is fastest in the source, if that is not the innermost: then the copy transposes, and goes by
    // tiles.
    std::optional<std::size_t> crossing_loop() const;
};

// For layouts of one shape and element size, with elements. A fill passes its target twice.
Walk plan_walk(const Layout& source, const Layout& target);

}  // namespace lamina::detail
