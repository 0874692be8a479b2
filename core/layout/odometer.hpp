// Counts through nested loops, from any position.
#pragma once

#include <array>
#include <span>

#include "core/layout/loops.hpp"

namespace lamina::detail {

class Odometer {
public:
    Odometer(std::span<const Loop> loops, Index position) : loops_(loops) {
        for (std::size_t level = loops.size(); level-- > 0; position /= loops[level].length) {
            indices_[level] = position % loops[level].length;
            move(loops[level], indices_[level]);
        }
    }

    Index input_offset() const { return input_offset_; }
    Index output_offset() const { return output_offset_; }
    bool is_last_of_innermost() const { return indices_[loops_.size() - 1] + 1 == loops_.back().length; }

    // Wraps round after the last position.
    void advance() {
        for (std::size_t level = loops_.size(); level-- > 0;) {
            if (++indices_[level] < loops_[level].length) return move(loops_[level], 1);
            indices_[level] = 0;
            move(loops_[level], 1 - loops_[level].length);
        }
    }

private:
    void move(const Loop& loop, Index steps) {
        input_offset_ += steps * loop.input_stride;
        output_offset_ += steps * loop.output_stride;
    }

    std::span<const Loop> loops_;
    std::array<Index, Dims::capacity> indices_;  // only the first loops_.size() are set
    Index input_offset_ = 0;
    Index output_offset_ = 0;
};

}  // namespace lamina::detail
