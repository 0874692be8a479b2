// Deals groups of frames out to threads, each of which has a buffer of its own.
#include "fft/toolbox/stft/fused_frames.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "core/layout/extent.hpp"
#include "core/layout/odometer.hpp"
#include "core/memory/views.hpp"
#include "core/support/threads.hpp"
#include "fft/engines/cpu/transform.hpp"

namespace lamina::detail::toolbox {
namespace {

// Whether the last `count` axes are in C order, with no gaps.
bool ends_contiguous(const Layout& layout, Index count) {
    Index pitch = layout.element_size;
    for (Index axis = -1; axis >= -count; pitch *= layout.shape[axis--]) {
        if (layout.shape[axis] > 1 && layout.strides[axis] != pitch) return false;
    }
    return true;
}

// Also fetches the memory at `next`, at the same pace. The transform would otherwise stall on each line that it writes.
template <class Real>
void multiply_and_fetch(const Real* samples, const Real* weights, Real* __restrict product, Index count,
                        const std::byte* next) {
    constexpr Index line = cpu::cache_line_bytes / Index{sizeof(Real)};
    Index at = 0;
    for (; at + line <= count; at += line) {
        __builtin_prefetch(next + at * Index{sizeof(Real)}, 0, 2);
        for (Index lane = 0; lane < line; ++lane) product[at + lane] = samples[at + lane] * weights[at + lane];
    }
    for (; at < count; ++at) product[at] = samples[at] * weights[at];
}

// What a worker needs. A complex sample counts as two reals with one weight.
template <class Real>
class FrameGroups {
public:
    FrameGroups(SignalType type, const Framing& framing, std::span<const double> window, double scale)
        : framing_(framing),
          parts_(is_complex_signal(type) ? 2 : 1),
          frame_bytes_(framing.fft_length * element_of(type).size),
          spectrum_bytes_(parts_ == 2 ? frame_bytes_
                                      : halved_length(framing.fft_length) * complex_bytes(precision_of(type))),
          size_(std::clamp<Index>(group_bytes / frame_bytes_, 1, framing.frames)),
          whole_(problem_of(type, size_)),
          last_(problem_of(type, framing.frames - (count() - 1) * size_)) {
        weights_.reserve(window.size() * parts_);
        for (const double value : window) weights_.insert(weights_.end(), parts_, static_cast<Real>(value * scale));
    }

    // Of one signal.
    Index count() const { return divide_up(framing_.frames, size_); }
    Index scratch_bytes() const {
        const auto engine = static_cast<Index>(std::max(whole_.scratch_bytes(), last_.scratch_bytes()));
        // A page apart, or one core's prefetcher would keep taking lines from the next one's buffer.
        constexpr Index page = 4096;
        return round_up(size_ * frame_bytes_ + engine, page) + page;
    }

    void run(Index group, const Real* signal, std::byte* spectrum, std::byte* scratch) const {
        const Index first = group * size_;
        for (Index frame = first; frame < std::min(first + size_, framing_.frames); ++frame) {
            auto* points = reinterpret_cast<Real*>(scratch + (frame - first) * frame_bytes_);
            // The part of the window that lies on the signal.
            const Index start = frame * framing_.hop - framing_.lead;
            const Index begin = std::clamp<Index>(-start, 0, framing_.window) * parts_;
            const Index end = std::clamp<Index>(framing_.samples - start, 0, framing_.window) * parts_;
            std::fill(points, points + begin, Real{0});
            std::fill(points + end, points + framing_.fft_length * parts_, Real{0});
            if (begin == end) continue;
            multiply_and_fetch(signal + (start * parts_ + begin), weights_.data() + begin, points + begin, end - begin,
                               spectrum + frame * spectrum_bytes_);
        }
        (group + 1 == count() ? last_ : whole_)
            .run(scratch, spectrum + first * spectrum_bytes_, scratch + size_ * frame_bytes_);
    }

private:
    static constexpr Index group_bytes = 8192;

    Problem problem_of(SignalType type, Index frames) const {
        Problem problem{.kind = parts_ == 2 ? TransformKind::complex_to_complex : TransformKind::real_to_complex,
                        .precision = precision_of(type),
                        .axes = {{framing_.fft_length, element_of(type).size, complex_bytes(precision_of(type))}},
                        .batch = {},
                        .may_overwrite_input = true,
                        .input_is_complex_aligned = false,
                        .output_is_complex_aligned = false};
        if (frames > 1) problem.batch.push_back({frames, frame_bytes_, spectrum_bytes_});
        return problem;
    }

    Framing framing_;
    Index parts_;
    Index frame_bytes_;
    Index spectrum_bytes_;  // of one frame
    Index size_;            // the frames of each group but the last
    cpu::Transform whole_;
    cpu::Transform last_;
    std::vector<Real> weights_;
};

template <class Real>
class TypedFrames final : public FusedFrames {
public:
    TypedFrames(SignalType type, const Framing& framing, std::span<const double> window, double scale)
        : groups_(std::make_shared<const FrameGroups<Real>>(type, framing, window, scale)) {}

    void run(const Queue& queue, const View& signal, const View& spectrum, const Pool& pool) const override {
        std::vector<Loop> batch;
        for (Index axis = 0; axis + 1 < rank_of(signal.layout); ++axis) {
            batch.push_back({signal.layout.shape[axis], signal.layout.strides[axis], spectrum.layout.strides[axis]});
        }
        const Index items = groups_->count() * iteration_count(batch);
        static constexpr Index items_at_a_time = 32;
        const Index workers = std::clamp<Index>(items / items_at_a_time, 1, thread_count());
        const Buffer scratch = pool.allocate(static_cast<std::size_t>(workers * groups_->scratch_bytes()));

        Submission submission(queue);
        const Operand from = submission.reads(signal);
        const Operand to = submission.writes(spectrum);
        const std::array regions{from.region, to.region, submission.writes(scratch).region};
        const auto task = [groups = groups_, batch, items, workers, signal_origin = from.origin,
                           spectrum_origin = to.origin](std::span<std::byte* const> addresses) {
            // Runs of items go to whichever thread is free, since two cores are seldom equally fast.
            std::atomic<Index> next = 0;
            run_in_parallel(static_cast<int>(workers), [&](int worker) {
                std::byte* own_scratch = addresses[2] + worker * groups->scratch_bytes();
                for (Index first = 0; (first = next.fetch_add(items_at_a_time)) < items;) {
                    for (Index item = first; item < std::min(first + items_at_a_time, items); ++item) {
                        const Odometer at(batch, item / groups->count());
                        groups->run(item % groups->count(),
                                    reinterpret_cast<const Real*>(addresses[0] + signal_origin + at.input_offset()),
                                    addresses[1] + spectrum_origin + at.output_offset(), own_scratch);
                    }
                }
            });
        };
        submission.device().abilities().host_execution->run(submission.queue(), regions, task);
    }

private:
    std::shared_ptr<const FrameGroups<Real>> groups_;  // shared with work in flight
};

}  // namespace

bool FusedFrames::takes(const View& signal, const View& spectrum) {
    return is_device_visible(signal) && is_device_visible(spectrum) && ends_contiguous(signal.layout, 1) &&
           ends_contiguous(spectrum.layout, 2);
}

std::unique_ptr<const FusedFrames> make_fused_frames(SignalType type, const Framing& framing,
                                                     std::span<const double> window, double scale) {
    if (precision_of(type) == Precision::f32) return std::make_unique<TypedFrames<float>>(type, framing, window, scale);
    return std::make_unique<TypedFrames<double>>(type, framing, window, scale);
}

}  // namespace lamina::detail::toolbox
