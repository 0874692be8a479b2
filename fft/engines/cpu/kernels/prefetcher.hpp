// Spreads the loading of the next piece of work evenly over the arithmetic of the current one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "fft/engines/cpu/machine.hpp"

namespace lamina::detail::cpu {

// Equally spaced runs of bytes.
struct ByteRuns {
    const void* start = nullptr;
    Index run_bytes = 0;
    Index runs = 0;
    Index stride_bytes = 0;
};

// A hardware prefetcher stops when the loads stop, so with it alone memory would be idle during the arithmetic. Kernels
// report their progress to this class, which issues prefetches in proportion, and keeps memory busy during every pass.
class Prefetcher {
public:
    // Sets what to fetch next. The pace assumes that the next piece has as much work as was reported for the last.
    void aim(const ByteRuns& input, const ByteRuns& output) {
        const Index work = countdown_given_ - countdown_;
        const Index bursts = divide_up(std::max(input_.aim(input), output_.aim(output)), burst_lines);
        interval_ = bursts > 0 ? std::max(work / bursts, burst_lines) : never;
        countdown_ = countdown_given_ = 0;
    }

    // How one call of a kernel reports. It keeps the count in a register, since a count in memory would make each
    // butterfly wait for the one before.
    class Progress {
    public:
        [[gnu::always_inline]] explicit Progress(Prefetcher& prefetcher)
            : prefetcher_(prefetcher), countdown_(prefetcher.countdown_) {}
        Progress(const Progress&) = delete;
        Progress& operator=(const Progress&) = delete;
        [[gnu::always_inline]] ~Progress() { prefetcher_.countdown_ = countdown_; }

        // The kernel has processed this many more vectors.
        [[gnu::always_inline]] void advance(Index vectors) {
            if (__builtin_expect((countdown_ -= vectors) < 0, 0)) countdown_ = prefetcher_.catch_up(countdown_);
        }

    private:
        Prefetcher& prefetcher_;
        Index countdown_;
    };

private:
    [[gnu::noinline]] Index catch_up(Index countdown) noexcept {
        for (; countdown < 0; countdown += interval_) {
            countdown_given_ += interval_;
            input_.fetch();
            output_.fetch();
        }
        return countdown;
    }

    static constexpr Index burst_lines = 8;
    static constexpr Index never = std::numeric_limits<Index>::max() / 2;

    // Addresses are integers here, since a hint may lie outside every object.
    class Cursor {
    public:
        // Gives the number of cache lines.
        Index aim(const ByteRuns& bytes) {
            next_ = run_ = reinterpret_cast<std::intptr_t>(bytes.start);
            stride_bytes_ = bytes.stride_bytes;
            const bool is_aligned = (run_ | stride_bytes_) % cache_line_bytes == 0;
            lines_left_ = run_lines_ = divide_up(bytes.run_bytes, cache_line_bytes) + (is_aligned ? 0 : 1);
            runs_left_ = bytes.run_bytes > 0 ? bytes.runs : 0;
            return runs_left_ * run_lines_;
        }

        [[gnu::always_inline]] void fetch() {
            for (Index wanted = burst_lines; wanted > 0 && runs_left_ > 0;) {
                const Index lines = std::min(wanted, lines_left_);
                if (lines == burst_lines) {
#pragma GCC unroll 8
                    for (Index line = 0; line < burst_lines; ++line) hint(line);
                } else {
                    for (Index line = 0; line < lines; ++line) hint(line);
                }
                wanted -= lines;
                next_ += lines * cache_line_bytes;
                lines_left_ -= lines;
                if (lines_left_ > 0) return;
                --runs_left_;
                next_ = run_ += stride_bytes_;
                lines_left_ = run_lines_;
            }
        }

    private:
        [[gnu::always_inline]] void hint(Index line) const {
            constexpr int second_level_cache = 2;
            __builtin_prefetch(reinterpret_cast<const void*>(next_ + line * cache_line_bytes), 0, second_level_cache);
        }

        std::intptr_t run_ = 0;
        std::intptr_t next_ = 0;
        Index stride_bytes_ = 0;
        Index run_lines_ = 0;
        Index lines_left_ = 0;  // in this run
        Index runs_left_ = 0;
    };

    Index countdown_ = never;  // in vectors, to the next burst
    Index countdown_given_ = never;
    Index interval_ = never;
    Cursor input_;
    Cursor output_;
};

}  // namespace lamina::detail::cpu
