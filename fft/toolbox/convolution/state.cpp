// Takes each block of tiles through the forward transform, the product and the inverse.
#include "fft/toolbox/convolution/state.hpp"

#include <algorithm>

#include <lamina/detail/transfer.hpp>
#include <lamina/expressions/expression.hpp>

#include "core/layout/extent.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/arithmetic.hpp"
#include "fft/plan/operands.hpp"
#include "fft/toolbox/boxes.hpp"

namespace lamina::detail::toolbox {
namespace {

ConvolutionGeometry checked_geometry(std::string_view operation, const DeviceState& device, const Shape& signal_shape,
                                     const View& filter, const fft::ConvolutionOptions& options) {
    require_array_on(operation, "the filter", filter, device);
    require_usable_pool(operation, options.pool, device);
    ConvolutionGeometry geometry = convolution_geometry(operation, signal_shape, filter.layout.shape, options);
    require_valid_shape(operation, geometry.tile_of(geometry.output), complex_bytes(Precision::f64));
    return geometry;
}

View with_leading_axes(const View& view, std::size_t rank) {
    return {view.buffer, broadcast(view.layout, with_rank(view.layout.shape, rank))};
}

}  // namespace

// The memory of one call, and the walk over its blocks.
class ConvolutionState::Call {
public:
    Call(const ConvolutionState& plan, std::string_view operation, Filtering filtering, const Queue& queue,
         const View& signal, const View& output)
        : plan_(plan),
          geometry_(plan.geometry_),
          row_(plan.row_axis()),
          operation_(operation),
          filtering_(filtering),
          queue_(queue),
          pool_(scratch_pool(signal, plan.options_.pool)),
          signal_(with_leading_axes(is_one_block() ? signal : safe_from(queue, signal, output, pool_),
                                    geometry_.signal.size())),
          spectrum_(plan.allocate_spectrum(pool_, plan.forward_.spectrum_shape())),
          filter_(term_of(plan.filter_spectrum_, plan.spectrum_type_)) {
        if (filtering == Filtering::correlation)
            filter_ = operation_node(Operation::conj, NumberKind::complex, {filter_});
    }

    // `results` has been cut to one block along the tiled axes before `level`.
    void run(const View& results, std::size_t level = 0) {
        if (level == geometry_.tiled.size()) return run_block(results);
        const TiledAxis& tiled = geometry_.tiled[level];
        const Index most = tiled.step * tiles_along(tiled);
        for (Index start = 0; start < tiled.output; start += most) {
            const TiledAxis::Placement placement = tiled.placement(filtering_, start);
            corner_[tiled.axis] = placement.corner;
            skipped_[tiled.axis] = placement.skipped;
            run(part_of(results, tiled.axis, start, std::min(most, tiled.output - start)), level + 1);
        }
    }

private:
    Index tiles_along(const TiledAxis& tiled) const { return &tiled == &row_ ? plan_.block_tiles_ : 1; }

    bool is_one_block() const {
        return std::all_of(geometry_.tiled.begin(), geometry_.tiled.end(),
                           [&](const TiledAxis& tiled) { return tiled.tile_count() == tiles_along(tiled); });
    }

    void run_block(const View& results) {
        Shape shape = geometry_.tile_of(geometry_.signal);
        shape[row_.axis] += (plan_.block_tiles_ - 1) * row_.step;
        const View block =
            box_of(queue_, signal_, corner_, shape, row_.is_circular ? Beyond::repeats : Beyond::zeros, padded_, pool_);
        const View frames = frames_of(block, row_.axis, plan_.block_tiles_, row_.length, row_.step);

        const View whole_tile = frames_of(results, row_.axis, 1, results.layout.shape[row_.axis], 0);
        const bool is_all_results = whole_tile.layout.shape == plan_.inverse_.signal_shape();
        if (!is_all_results && !tiles_.buffer) {
            tiles_ = allocate_view(pool_, plan_.inverse_.signal_shape(), element_of(plan_.type_));
        }
        filter_tiles(frames, is_all_results ? whole_tile : tiles_);
        if (!is_all_results) copy_results(results);
    }

    // The product goes in the forward transform's store, or in the inverse's load if it broadcasts the signal. The CPU
    // engine's tiles are in cache already, so there a plain pass over them is a little faster.
    void filter_tiles(const View& frames, const View& filtered) const {
        using enum fft::Direction;
        const auto times_filter = [&](const SharedNode& bin) { return product_of(bin, filter_, plan_.spectrum_type_); };
        const bool broadcasts = plan_.inverse_.spectrum_shape() != spectrum_.layout.shape;
        if (!broadcasts && !plan_.forward_.is_on_cpu()) {
            plan_.forward_.run(operation_, queue_, forward, term_of(frames, plan_.type_), spectrum_, times_filter,
                               pool_);
            return plan_.inverse_.run(operation_, queue_, inverse, spectrum_, filtered, pool_);
        }
        plan_.forward_.run(operation_, queue_, forward, frames, spectrum_, pool_);
        const SharedNode product = times_filter(term_of(spectrum_, plan_.spectrum_type_));
        if (broadcasts) return plan_.inverse_.run(operation_, queue_, inverse, product, filtered, NoMap{}, pool_);
        assign_view(queue_, {spectrum_, number_of(plan_.spectrum_type_)}, product);
        plan_.inverse_.run(operation_, queue_, inverse, spectrum_, filtered, pool_);
    }

    // The tiles that are full of results, and then what the next one has.
    void copy_results(const View& results) const {
        const Index extent = results.layout.shape[row_.axis];
        const auto copy_tiles = [&](Index first_tile, Index count, Index length) {
            if (count == 0 || length == 0) return;
            const View target = frames_of(part_of(results, row_.axis, first_tile * row_.step, length), row_.axis, count,
                                          length, row_.step);
            View source = part_of(tiles_, 0, first_tile, count);
            for (const TiledAxis& tiled : geometry_.tiled) {
                source = part_of(source, tiled.axis + 1, skipped_[tiled.axis], target.layout.shape[tiled.axis + 1]);
            }
            copy_view(queue_, source, target);
        };
        copy_tiles(0, extent / row_.step, row_.step);
        copy_tiles(extent / row_.step, 1, extent % row_.step);
    }

    const ConvolutionState& plan_;
    const ConvolutionGeometry& geometry_;
    const TiledAxis& row_;
    std::string_view operation_;
    Filtering filtering_;
    const Queue& queue_;
    Pool pool_;
    View signal_;
    View spectrum_;
    SharedNode filter_;
    View padded_;
    View tiles_;
    // Of the current block.
    Dims corner_ = origin_of(geometry_.signal);
    Dims skipped_ = corner_;
};

ConvolutionState::ConvolutionState(std::string_view operation, const Queue& queue, SignalType type,
                                   const Shape& signal_shape, const View& filter,
                                   const fft::ConvolutionOptions& options)
    : device_(state_of(queue, operation).device()),
      type_(type),
      spectrum_type_(complex_type(precision_of(type))),
      signal_shape_(signal_shape),
      options_(options),
      geometry_(checked_geometry(operation, device_, signal_shape, filter, options)),
      block_tiles_(block_length(device_, row_axis().tile_count(),
                                element_count(geometry_.tile_of(geometry_.output)) * element_of(type).size)),
      forward_(transform(operation, block_tiles_, geometry_.signal, Input::kept)),
      inverse_(transform(operation, block_tiles_, geometry_.output, Input::spent)) {
    if (element_count(geometry_.output) > 0) keep_spectrum(operation, queue, filter);
}

void ConvolutionState::run(std::string_view operation, Filtering filtering, const Queue& queue, const View& signal,
                           const View& output) const {
    require_call(operation, device_, queue, signal, signal_shape_, output, geometry_.output);
    if (has_no_elements(output)) return;
    queue.wait(filter_is_ready_);
    Call(*this, operation, filtering, queue, signal, output).run(output);
}

const TiledAxis& ConvolutionState::row_axis() const {
    return *std::max_element(
        geometry_.tiled.rbegin(), geometry_.tiled.rend(),
        [](const TiledAxis& left, const TiledAxis& right) { return left.tile_count() < right.tile_count(); });
}

Fourier ConvolutionState::transform(std::string_view operation, Index tiles, const Shape& shape, Input input) const {
    Shape block = with_rank(geometry_.tile_of(shape), shape.size() + 1);
    block[0] = tiles;
    Axes axes;
    for (const TiledAxis& tiled : geometry_.tiled) axes.push_back(tiled.axis + 1);
    return {operation, device_, type_, block, axes, options_.engine, input};
}

// The CPU engine is fastest on rows that start on a cache line, and the others on packed ones.
View ConvolutionState::allocate_spectrum(const Pool& pool, const Shape& shape) const {
    constexpr Index cache_line_bytes = 64;
    const Index line = cache_line_bytes / element_of(spectrum_type_).size;
    Shape padded = shape;
    if (forward_.is_on_cpu() && shape[-1] > 4 * line) padded[-1] = round_up(shape[-1], line);
    return part_of(allocate_view(pool, padded, element_of(spectrum_type_)), -1, 0, shape[-1]);
}

void ConvolutionState::keep_spectrum(std::string_view operation, const Queue& queue, const View& filter) {
    const Fourier forward = transform(operation, 1, geometry_.filter, Input::kept);
    const Pool pool = scratch_pool(filter, options_.pool);
    const Shape& shape = forward.signal_shape();
    View spare;
    const View padded =
        box_of(queue, with_leading_axes(filter, shape.size()), origin_of(shape), shape, Beyond::zeros, spare, pool);
    filter_spectrum_ = allocate_spectrum(pool, forward.spectrum_shape());
    forward.run(operation, queue, fft::Direction::forward, padded, filter_spectrum_, pool);

    double scale = 1;
    for (const TiledAxis& tiled : geometry_.tiled) scale /= static_cast<double>(tiled.length);
    assign_view(queue, {filter_spectrum_, number_of(spectrum_type_)},
                product_of(term_of(filter_spectrum_, spectrum_type_), real_node(scale), spectrum_type_));
    filter_is_ready_ = record_event(queue, backend::Timing::off);
}

}  // namespace lamina::detail::toolbox
