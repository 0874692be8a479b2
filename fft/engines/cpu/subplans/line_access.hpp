// How a sweep reaches the lines of its input or output: where they lie, or by copying them through a panel.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "fft/engines/cpu/kernels/kernels.hpp"
#include "fft/engines/cpu/task.hpp"

namespace lamina::detail::cpu {

// The lines of a one-axis task that lie along `lane_axis`. Successive reals count in pairs, as complex numbers.
inline Lines lines_of(const Task& task, const Loop& lane_axis, Side side) {
    const Index point_stride = stride_of(task.axes.back(), side) / real_bytes(task.precision);
    const Index line_stride = lane_axis.length == 1 ? 0 : stride_of(lane_axis, side) / real_bytes(task.precision);
    if (task.is_real(side)) return {task.last_length(side) / 2, 2 * point_stride, line_stride, point_stride};
    return {task.last_length(side), point_stride, line_stride};
}

// Whether the same point of neighbouring lines is nearer than neighbouring points of a line.
inline bool runs_across(const Lines& lines) { return std::abs(lines.line_stride) < std::abs(lines.point_stride); }

template <class Real>
class LineAccess {
public:
    LineAccess(const Task& task, const Loop& lane_axis, Side side)
        : lines_(lines_of(task, lane_axis, side)),
          has_odd_real_(task.is_real(side) && task.last_length(side) % 2 == 1),
          is_direct_(!task.is_real() && lines_.are_adjacent()) {}

    const Lines& lines() const { return lines_; }
    // Whether a transform can take whole vectors of lines where they are.
    bool is_direct() const { return is_direct_; }

    void gather(const Real* source, Index count, Panel<Real> panel, Index panel_lines, Prefetcher& prefetcher) const {
        if (!has_odd_real_) return kernels_.gather(source, lines_, count, panel, prefetcher);
        if (lines_.points > 0) kernels_.gather(source, lines_, count, panel.rows(0, 2), prefetcher);
        Real* row = panel.row(2 * lines_.points);
        std::fill_n(row, 2 * panel_lines, Real{0});
        for (Index line = 0; line < count; ++line) row[2 * line] = source[odd_real_offset(line)];
    }

    void scatter(Panel<const Real> panel, Real* target, Index count, PanelTwiddles<Real> twiddles, Stores stores,
                 Prefetcher& prefetcher) const {
        if (!has_odd_real_) return kernels_.scatter(panel, target, lines_, count, twiddles, stores, prefetcher);
        if (lines_.points > 0) kernels_.scatter(panel.rows(0, 2), target, lines_, count, {}, stores, prefetcher);
        const Real* row = panel.row(2 * lines_.points);
        for (Index line = 0; line < count; ++line) target[odd_real_offset(line)] = row[2 * line];
    }

    // Whether every vector written is a whole cache line, if the first starts on one.
    bool writes_whole_cache_lines() const {
        constexpr auto line = cache_line_bytes / Index{sizeof(Real)};
        if (lines_.are_adjacent()) return lines_.point_stride % line == 0;
        return lines_.are_contiguous() && lines_.line_stride % line == 0 && 2 * lines_.points % line == 0;
    }

    // What to prefetch for `count` lines: nothing if they use little of each cache line.
    ByteRuns bytes_to_prefetch(const Real* start, Index count) const {
        constexpr auto size = Index{sizeof(Real)};
        Loop inner{lines_.points, lines_.point_stride * size};
        Loop outer{count, lines_.line_stride * size};
        if (runs_across(lines_) && count > 1) std::swap(inner, outer);
        if (inner.input_stride <= 0 || inner.input_stride > cache_line_bytes) return {};
        const Index run_bytes = inner.length * inner.input_stride;
        if (outer.input_stride >= 0 && outer.input_stride < run_bytes + cache_line_bytes) {
            return {start, run_bytes + (outer.length - 1) * outer.input_stride, 1};
        }
        return {start, run_bytes, outer.length, outer.input_stride};
    }

private:
    Index odd_real_offset(Index line) const { return lines_.points * lines_.point_stride + line * lines_.line_stride; }

    Lines lines_;
    bool has_odd_real_;
    bool is_direct_;
    MoveKernels<Real> kernels_ = move_kernels<Real>();
};

}  // namespace lamina::detail::cpu
