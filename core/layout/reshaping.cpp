// Layouts that arrange the same bytes anew: transposes, reshapes and changes of type.
#include <algorithm>

#include <lamina/errors.hpp>

#include "core/layout/extent.hpp"
#include "core/support/message.hpp"

namespace lamina::detail {
namespace {

constexpr std::string_view reshape_name = "Array::reshape";

Shape with_inferred_extent(const Shape& wanted, const Layout& layout) {
    const auto unknowns = std::ranges::count(wanted, -1);
    if (unknowns > 1) fail<InvalidArgument>(reshape_name, "only one extent of ", wanted, " may be -1");
    const Index unknown_axis = std::ranges::find(wanted, -1) - wanted.begin();

    Shape shape = wanted;
    if (unknowns == 1) shape[unknown_axis] = 1;
    require_valid_shape(reshape_name, shape, layout.element_size);
    const Index count = element_count(layout.shape);
    const Index known = element_count(shape);
    if (unknowns == 1 ? known == 0 || count % known != 0 : known != count) {
        fail<InvalidArgument>(reshape_name, "shape ", layout.shape, " has ", count, " elements, which do not fill ",
                              wanted);
    }
    if (unknowns == 1) shape[unknown_axis] = count / known;
    return shape;
}

// Works outwards from the last axis. Old axes are joined into one evenly spaced run until a new extent divides it.
std::optional<Strides> strides_without_copy(const Layout& layout, const Shape& shape) {
    Strides strides = shape;
    Index old_axis = rank_of(layout);
    Index run_length = 1;
    Index run_stride = layout.element_size;
    for (auto axis = static_cast<Index>(shape.size()) - 1; axis >= 0; --axis) {
        while (run_length % shape[axis] != 0) {
            --old_axis;
            if (layout.shape[old_axis] == 1) continue;
            if (run_length == 1) run_stride = layout.strides[old_axis];
            if (layout.strides[old_axis] != run_stride * run_length) return std::nullopt;
            run_length *= layout.shape[old_axis];
        }
        strides[axis] = run_stride;
        run_stride *= shape[axis];
        run_length /= shape[axis];
    }
    return strides;
}

}  // namespace

Layout transposed(const Layout& layout, const Axes& axes) {
    constexpr std::string_view operation = "Array::transpose";
    if (!axes.empty() && axes.size() != layout.shape.size()) {
        fail<InvalidArgument>(operation, "the axes ", axes, " do not name each axis of shape ", layout.shape, " once");
    }
    const Axes order = normalised_axes(operation, axes, layout.shape);
    Layout result = layout;
    for (Index axis = 0; axis < rank_of(layout); ++axis) {
        const Index from = order.empty() ? -1 - axis : order[axis];
        result.shape[axis] = layout.shape[from];
        result.strides[axis] = layout.strides[from];
    }
    return result;
}

Layout reshaped(const Layout& layout, const Shape& shape) {
    Layout result = packed_layout(with_inferred_extent(shape, layout), layout.element_size);
    result.offset = layout.offset;
    if (is_contiguous(layout)) return result;
    const auto strides = strides_without_copy(layout, result.shape);
    if (!strides) {
        fail<InvalidArgument>(reshape_name, "shape ", layout.shape, " with strides ", layout.strides,
                              " cannot be viewed as ", result.shape, "; copy it to a new array first");
    }
    result.strides = *strides;
    return result;
}

Layout reinterpreted(const Layout& layout, Index element_size) {
    constexpr std::string_view operation = "Array::as";
    if (element_size == layout.element_size) return layout;
    if (layout.shape.empty()) {
        fail<InvalidArgument>(operation, "shape () has no axis to rescale from elements of ", layout.element_size,
                              " bytes to ", element_size);
    }
    if (layout.shape[-1] > 1 && layout.strides[-1] != layout.element_size && element_count(layout.shape) != 0) {
        fail<InvalidArgument>(operation, "the last axis must be contiguous, but the strides are ", layout.strides,
                              " with elements of ", layout.element_size, " bytes");
    }
    const Index row_bytes = layout.shape[-1] * layout.element_size;
    if (row_bytes % element_size != 0) {
        fail<InvalidArgument>(operation, "the last axis of shape ", layout.shape, " has ", row_bytes,
                              " bytes, which is no multiple of ", element_size);
    }
    Layout result = layout;
    result.element_size = element_size;
    result.shape[-1] = row_bytes / element_size;
    result.strides[-1] = element_size;
    return result;
}

}  // namespace lamina::detail
