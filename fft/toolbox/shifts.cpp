// Shifts, padding and cropping, which are copies of boxes.
#include <lamina/detail/out_of_memory.hpp>
#include <lamina/detail/transfer.hpp>
#include <lamina/fft/helpers.hpp>

#include "core/device/device_state.hpp"
#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/message.hpp"
#include "fft/toolbox/boxes.hpp"
#include "fft/toolbox/fourier.hpp"

namespace lamina::detail::toolbox {
namespace {

void require_copyable(std::string_view operation, const Queue& queue, const View& input, const View& output) {
    const Device device = state_of(queue, operation).device().handle();
    require_on_device(operation, "the input", input, device);
    require_on_device(operation, "the output", output, device);
    require_writable(operation, "the output", output);
}

// With a new last axis that counts the halves of `axis`, starting from `first_half`.
void split_in_halves(Layout& layout, Index axis, Index first_half) {
    layout.shape[axis] /= 2;
    const Index half_bytes = layout.shape[axis] * layout.strides[axis];
    layout.offset += first_half * half_bytes;
    layout.shape.push_back(2);
    layout.strides.push_back(first_half == 0 ? half_bytes : -half_bytes);
}

}  // namespace

void shift_view(fft::Direction direction, const Queue& queue, const View& input, const View& output,
                const Axes& axes) try {
    const bool is_forward = direction == fft::Direction::forward;
    const std::string_view operation = is_forward ? "fft::fftshift" : "fft::ifftshift";
    require_copyable(operation, queue, input, output);
    const Shape& shape = input.layout.shape;
    require_shape(operation, "output", output.layout.shape, shape);
    Axes shifted = normalised_axes(operation, axes, shape);
    for (Index axis = 0; axes.empty() && axis < rank_of(input.layout); ++axis) shifted.push_back(axis);
    if (has_no_elements(output)) return;

    View source = safe_from(queue, input, output, scratch_pool(input));
    View target = output;
    Dims corner = origin_of(shape);
    for (const Index axis : shifted) {
        // Swapping equal halves is a view, so even lengths on any number of axes take a single copy.
        if (shape[axis] % 2 == 0 && corner.size() < Dims::capacity) {
            split_in_halves(source.layout, axis, 1);
            split_in_halves(target.layout, axis, 0);
            corner.push_back(0);
        } else {
            corner[axis] = is_forward ? -(shape[axis] / 2) : shape[axis] / 2;
        }
    }
    copy_box(queue, source, corner, target, Beyond::repeats);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory(direction == fft::Direction::forward ? "fft::fftshift" : "fft::ifftshift");
}

void resize_view(const Queue& queue, const View& input, const View& output, fft::Anchor anchor) try {
    constexpr std::string_view operation = "fft::pad_or_crop";
    require_copyable(operation, queue, input, output);
    const Shape& from = input.layout.shape;
    const Shape& to = output.layout.shape;
    if (from.size() != to.size()) {
        fail<InvalidArgument>(operation, "input has shape ", from, " and output ", to, ", which differ in rank");
    }
    if (anchor != fft::Anchor::start && anchor != fft::Anchor::middle) {
        fail<InvalidArgument>(operation, "anchor ", static_cast<int>(anchor), " is not a value of fft::Anchor");
    }
    if (has_no_elements(output)) return;
    if (has_no_elements(input)) return clear_view(queue, output);

    Dims corner;
    for (Index axis = 0; axis < rank_of(input.layout); ++axis) {
        corner.push_back(anchor == fft::Anchor::middle ? from[axis] / 2 - to[axis] / 2 : 0);
    }
    copy_box(queue, safe_from(queue, input, output, scratch_pool(input)), corner, output, Beyond::zeros);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("fft::pad_or_crop");
}

}  // namespace lamina::detail::toolbox
