// cumsum, as a tree: sum within short pieces, then along the pieces' last elements, and add those to the next pieces.
// All of it is done in place, and its order depends only on the length.
#include <algorithm>

#include <lamina/detail/out_of_memory.hpp>

#include "core/elementwise/host_walker.hpp"
#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "expressions/device/running_sums.cl.hpp"
#include "expressions/evaluation.hpp"

namespace lamina::detail {
namespace expressions {
namespace {

constexpr Index piece_length = 64;

// The Constants of running_sums.cl.
struct Line {
    Index length;
    Index stride;
};

// Integers are taken as unsigned, whose sums wrap round.
template <class Part>
void sum_along_lines(const HostTile& tile, Line line, int parts) {
    const Index across = tile.tiling.x.strides[0];
    for (Index y = 0; y < tile.rows; ++y) {
        for (int part = 0; part < parts; ++part) {
            const auto at = [first = tile.row(0, y) + part * sizeof(Part), across, line](Index x,
                                                                                         Index point) -> Part& {
                return *reinterpret_cast<Part*>(first + (x * across + point * line.stride));
            };
            // The inner loop takes the way on which the elements are nearer.
            if (tile.columns > 1 && std::abs(across) < std::abs(line.stride)) {
                for (Index point = 1; point < line.length; ++point) {
                    for (Index x = 0; x < tile.columns; ++x) at(x, point) += at(x, point - 1);
                }
                continue;
            }
            for (Index x = 0; x < tile.columns; ++x) {
                Part total = at(x, 0);
                for (Index point = 1; point < line.length; ++point) at(x, point) = total += at(x, point);
            }
        }
    }
}

Layout last_axis_part(const Layout& layout, Range range) { return sliced(layout, -1, range); }

// Sums along the last axis of views of one buffer.
struct RunningSums {
    const Queue& queue;
    Buffer buffer;
    NumberType type;

    void of_any_length(const Layout& lines) const {
        const Index length = lines.shape[-1];
        if (length <= piece_length) return of_short(lines);
        const Index whole = length - length % piece_length;
        const Layout pieces = windowed(lines, -1, piece_length, piece_length);
        const Layout ends = last_axis_part(pieces, {piece_length - 1, {}});
        of_short(pieces);
        of_any_length(last_axis_part(lines, {piece_length - 1, {}, piece_length}));
        add(sliced(ends, -2, {0, -1}), last_axis_part(sliced(pieces, -2, {1, {}}), {0, -1}));
        of_short(last_axis_part(lines, {whole - 1, {}}));
    }

    void add(const Layout& carries, const Layout& targets) const {
        const TypedView out{{buffer, targets}, type};
        Evaluation("cumsum", queue, out)
            .assign(operation_node(Operation::add, traits_of(type).domain,
                                   {array_node(out.view, type), array_node({buffer, carries}, type)}));
    }

    void of_short(const Layout& lines) const {
        const Line line{lines.shape[-1], lines.strides[-1]};
        if (line.length < 2) return;
        DeviceState& device = state_of(queue, "cumsum").device();
        const std::array operands{View{buffer, lines}};
        Tiling tiling =
            tiling_along(simplified(nest_of(std::array{last_axis_part(lines, {0, 1})})), processor_of(device));
        // Each element stands for a whole line, so a tile has fewer than usual.
        constexpr Index cpu_lines = 512;
        const bool is_cpu = processor_of(device) == Processor::cpu;
        tiling.x_span = std::min(tiling.x.length, is_cpu ? cpu_lines : tiling.x_lanes);
        tiling.y_span = std::min(tiling.y.length, is_cpu ? cpu_lines / tiling.x_span : tiling.y_lanes);

        const NumberTraits& traits = traits_of(type);
        if (device.abilities().compiler != nullptr) {
            const std::array forms{
                form_of(operands[0], is_floating(traits.lane) ? traits.kernel_name : word_type(8), traits.part_size)};
            const KernelBody body{.name = "cumsum", .text = embedded::running_sums};
            return TiledKernel(device, body, std::move(tiling), forms, std::as_bytes(std::span(&line, 1)))
                .launch(queue, operands);
        }
        const auto sum = traits.lane == Lane::f32   ? sum_along_lines<float>
                         : traits.lane == Lane::f64 ? sum_along_lines<double>
                                                    : sum_along_lines<std::uint64_t>;
        constexpr Index elements_for_a_thread = 1 << 16;
        const int workers = workers_for(tiling, elements_for_a_thread / line.length);
        walk_on_host(queue, std::move(tiling), operands, workers,
                     [sum, line, parts = traits.parts](const HostTile& tile) { sum(tile, line, parts); });
    }
};

// The same lines with `axis` last, and the fewest axes before it.
Layout lines_along(const Layout& layout, Index axis) {
    const AxisNest batch = simplified(nest_of(std::array{sliced(layout, axis, {0, 1})}));
    Layout lines{
        .shape = {}, .strides = {}, .offset = layout.offset + batch.shifts[0], .element_size = layout.element_size};
    for (auto loop = batch.axes.rbegin(); loop != batch.axes.rend(); ++loop) {
        lines.shape.push_back(loop->length);
        lines.strides.push_back(loop->strides[0]);
    }
    lines.shape.push_back(layout.shape[axis]);
    lines.strides.push_back(layout.strides[axis]);
    return lines;
}

}  // namespace

void Evaluation::cumulative_sum(const SharedNode& expression, Index axis) const {
    const Shape& shape = out_.view.layout.shape;
    axis = normalised_axis(operation_, axis, shape);
    if (!expression) refuse_empty_handle(operation_, "Expression");
    const SharedNode& terms = for_output(expression);
    const NumberType type = accumulator_type(Reduction::sum, *terms, traits_of(out_.type).lane, open_precision(queue_));
    // Cutting lines into pieces takes one more axis, which a packed array always has room for.
    const bool is_direct = type == out_.type && is_device_visible(out_.view) && shape.size() < Dims::capacity;
    const TypedView sums{is_direct ? out_.view : scratch(shape, type), type};
    Evaluation(operation_, queue_, sums).assign(terms);
    if (has_no_elements(out_.view)) return;
    RunningSums{queue_, sums.view.buffer, type}.of_any_length(lines_along(sums.view.layout, axis));
    if (!is_direct) assign_array(sums);
}

}  // namespace expressions

void cumulative_sum_view(const Queue& queue, const TypedView& out, const SharedNode& expression, Index axis) try {
    expressions::Evaluation("cumsum", queue, out).cumulative_sum(expression, axis);
} catch (const std::bad_alloc&) {
    refuse_for_lack_of_memory("cumulative_sum");
}

}  // namespace lamina::detail
