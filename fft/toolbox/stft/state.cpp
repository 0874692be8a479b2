// Takes blocks of frames through the window and the transform, and back.
#include "fft/toolbox/stft/state.hpp"

#include <algorithm>

#include <lamina/detail/transfer.hpp>
#include <lamina/expressions/expression.hpp>

#include "core/device/device_state.hpp"
#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/message.hpp"
#include "fft/plan/operands.hpp"
#include "fft/toolbox/boxes.hpp"

namespace lamina::detail::toolbox {
namespace {

Index checked_time_axis(std::string_view operation, const Shape& shape, Index axis) {
    require_valid_shape(operation, shape, complex_bytes(Precision::f64));
    // Two axes more hold the frames that overlap, and their samples.
    if (shape.size() + 2 > Dims::capacity) {
        fail<Unsupported>(operation, "shape ", shape, " has more than ", Dims::capacity - 2, " axes");
    }
    return normalised_axis(operation, axis, shape);
}

}  // namespace

StftState::StftState(std::string_view operation, DeviceState& device, SignalType type, const Shape& signal_shape,
                     std::span<const double> window, Index hop, const fft::StftOptions& options)
    : device_(device),
      type_(type),
      signal_shape_(signal_shape),
      axis_(checked_time_axis(operation, signal_shape, options.axis)),
      options_(options),
      framing_(framing_of(operation, signal_shape[axis_], window, hop, options)),
      forward_(transform(operation, 1)),
      // Neighbouring blocks of the inverse share depth() - 1 frames, which should be a small part of them.
      inverse_(transform(operation, 4 * framing_.depth())) {
    require_usable_pool(operation, options.pool, device);
    require_room_on_host(operation, static_cast<std::size_t>(framing_.fft_length), 2 * sizeof(double));
    const double scale = analysis_scale(operation, window, options.scaling);
    const Synthesis synthesis = synthesis_of(framing_, window);
    lost_sample_ = synthesis.lost_sample;

    // The CPU engine needs no array of frames, and prefetches only within one call, so it gets all that it can at once.
    const Index block = forward_.signal_shape()[-2];
    first_inner_frame_ = round_up(divide_up(framing_.lead, framing_.hop), block);
    const Index last_start = framing_.samples + framing_.lead - framing_.fft_length;
    const Index inner = std::min(last_start / framing_.hop + 1, framing_.frames) - first_inner_frame_;
    if (forward_.is_on_cpu() && framing_.fft_length > 1 && inner > block) {
        inner_.emplace(operation, device, type, batch_and({inner, framing_.fft_length}), Axes{-1}, options.engine,
                       Input::kept);
    }

    std::vector<double> padded(window.begin(), window.end());
    padded.resize(framing_.fft_length);
    window_ = send(padded, scale);
    if (framing_.fft_length > framing_.window) {
        std::fill_n(padded.begin(), framing_.window, 1);
        extent_of_window_ = send(padded, 1);
    }
    synthesis_weights_ = send(synthesis.weights, 1 / (scale * static_cast<double>(framing_.fft_length)));
    head_ = send(synthesis.head, 1);
    tail_ = send(synthesis.tail, 1);
    device.service_queue().finish();
}

Shape StftState::spectrum_shape() const {
    Shape shape = signal_shape_;
    shape[axis_] = framing_.frames;
    shape.push_back(forward_.spectrum_shape()[-1]);
    return shape;
}

void StftState::forward(const Queue& queue, const View& input, const View& output) const {
    constexpr std::string_view operation = "fft::StftPlan::forward";
    require_call(operation, device_, queue, input, signal_shape_, output, spectrum_shape());
    if (has_no_elements(output)) return;

    const Pool pool = scratch_pool(input, options_.pool);
    const View signal = with_axis_at(safe_from(queue, input, output, pool), axis_, -1);
    const View spectrum = with_axis_at(output, axis_, -2);
    View padded;
    for (Index next = 0; next < framing_.frames;) {
        const Fourier& fourier = inner_ && next == first_inner_frame_ ? *inner_ : forward_;
        const Index count = fourier.signal_shape()[-2];
        // The last block goes back over a few frames, so that one transform serves them all.
        const Index first = std::min(next, framing_.frames - count);
        const Shape block_shape = batch_and({(count - 1) * framing_.hop + framing_.fft_length});
        Dims corner = origin_of(block_shape);
        corner[-1] = first * framing_.hop - framing_.lead;
        View samples = box_of(queue, signal, corner, block_shape, Beyond::zeros, padded, pool);
        samples.layout = windowed(samples.layout, -1, framing_.fft_length, framing_.hop);
        fourier.run(operation, queue, fft::Direction::forward, framed(samples), part_of(spectrum, -2, first, count),
                    NoMap{}, pool);
        next += count;
    }
}

SharedNode StftState::framed(const View& samples) const {
    SharedNode product = weighted(samples, window_);
    if (!extent_of_window_.buffer) return product;
    // A weight of zero would not do, since it turns an infinite sample into NaN.
    const SharedNode zero = real_node(0);
    const SharedNode is_within = operation_node(Operation::less, NumberKind::boolean,
                                                {zero, term_of(extent_of_window_, real_type(precision_of(type_)))});
    return operation_node(Operation::where, is_complex_signal(type_) ? NumberKind::complex : NumberKind::real,
                          {is_within, product, zero});
}

void StftState::inverse(const Queue& queue, const View& input, const View& output) const {
    constexpr std::string_view operation = "fft::StftPlan::inverse";
    require_call(operation, device_, queue, input, spectrum_shape(), output, signal_shape_);
    if (lost_sample_) {
        fail<InvalidArgument>(operation, "this window of ", framing_.window, " with a hop of ", framing_.hop,
                              " cannot be inverted, because no frame gives any weight to sample ", *lost_sample_,
                              "; use a shorter hop",
                              options_.boundary == fft::StftBoundary::none ? " or StftBoundary::zeros" : "");
    }
    if (has_no_elements(output)) return;

    const Pool pool = scratch_pool(input, options_.pool);
    const Index count = inverse_.signal_shape()[-2];
    const Index hop = framing_.hop;
    const View spectrum = with_axis_at(safe_from(queue, input, output, pool), axis_, -2);
    const View signal = with_axis_at(output, axis_, -1);

    // A block's frames lie between slots of zeros, which stand for the frames beyond either end of the signal.
    const Index margin = framing_.depth() - 1;
    const View slots =
        allocate_view(pool, batch_and({count + 2 * margin, std::max(framing_.fft_length, framing_.depth() * hop)}),
                      element_of(type_));
    const View frames = part_of(part_of(slots, -2, margin, count), -1, 0, framing_.fft_length);
    const View rows = allocate_view(pool, batch_and({count + margin, 1, hop}), element_of(type_));
    const View joined{rows.buffer, reshaped(rows.layout, batch_and({(count + margin) * hop}))};
    clear_view(queue, slots);

    // Row r is the hop of samples at which frame r starts.
    for (Index row = 0, end = 0; row < framing_.frames + margin; row = end) {
        const Index first = std::clamp<Index>(row - margin, 0, framing_.frames - count);
        end = first + count == framing_.frames ? framing_.frames + margin : first + count;
        inverse_.run(operation, queue, fft::Direction::inverse, part_of(spectrum, -2, first, count), frames, pool);
        overlap_and_add(queue, slots, row - first + margin, part_of(rows, -3, 0, end - row));

        const Index origin = row * hop - framing_.lead;
        const Index start = std::max<Index>(origin, 0);
        const Index length = std::min(end * hop - framing_.lead, framing_.samples) - start;
        if (length > 0)
            copy_view(queue, part_of(joined, -1, start - origin, length), part_of(signal, -1, start, length));
    }

    const auto correct = [&](const View& factors, Index start) {
        const View edge = part_of(signal, -1, start, factors.layout.shape[0]);
        if (!has_no_elements(edge)) assign_view(queue, {edge, number_of(type_)}, weighted(edge, factors));
    };
    correct(head_, 0);
    correct(tail_, framing_.samples - tail_.layout.shape[0]);
}

void StftState::overlap_and_add(const Queue& queue, const View& slots, Index first_slot, const View& rows) const {
    // Term q of a row is hop q of the frame that started q rows earlier.
    View terms = part_of(slots, -2, first_slot, rows.layout.shape[-3]);
    const Index size = terms.layout.element_size;
    terms.layout.shape[-1] = framing_.depth();
    terms.layout.strides[-1] = framing_.hop * size - terms.layout.strides[-2];
    terms.layout.shape.push_back(framing_.hop);
    terms.layout.strides.push_back(size);
    const View weights{synthesis_weights_.buffer,
                       reshaped(synthesis_weights_.layout, {framing_.depth(), framing_.hop})};
    reduce_view(queue, Reduction::sum, {rows, number_of(type_)}, weighted(terms, weights));
}

Shape StftState::batch_and(std::initializer_list<Index> extents) const {
    Shape shape;
    for (Index axis = 0; axis < std::ssize(signal_shape_); ++axis) {
        if (axis != axis_) shape.push_back(signal_shape_[axis]);
    }
    for (const Index extent : extents) shape.push_back(extent);
    return shape;
}

Fourier StftState::transform(std::string_view operation, Index least_frames) const {
    const Shape frame = batch_and({std::max(framing_.fft_length, framing_.hop)});
    require_valid_shape(operation, frame, element_of(type_).size);
    const Index fitting = block_length(device_, framing_.frames, element_count(frame) * element_of(type_).size);
    const Index count = std::min(std::max(fitting, least_frames), framing_.frames);
    return {operation, device_, type_, batch_and({count, framing_.fft_length}), {-1}, options_.engine, Input::kept};
}

View StftState::send(std::span<const double> values, double scale) const {
    const bool is_usable = options_.pool && options_.pool->kind() != MemoryKind::pinned;
    View table = allocate_view(is_usable ? *options_.pool : device_.pool(MemoryKind::device), {values.size()},
                               element_of(real_type(precision_of(type_))));
    const auto upload_as = [&](auto zero) {
        std::vector<decltype(zero)> scaled;
        scaled.reserve(values.size());
        for (const double value : values) scaled.push_back(static_cast<decltype(zero)>(value * scale));
        upload_view(device_.service_queue(), std::as_bytes(std::span(scaled)), table);
    };
    precision_of(type_) == Precision::f32 ? upload_as(0.0F) : upload_as(0.0);
    return table;
}

SharedNode StftState::weighted(const View& samples, const View& weights) const {
    return product_of(term_of(samples, type_), term_of(weights, real_type(precision_of(type_))), type_);
}

}  // namespace lamina::detail::toolbox
