/// \file
/// Reusable Fourier transforms of any view.
#pragma once

#include <complex>
#include <concepts>
#include <memory>
#include <utility>

#include <lamina/array.hpp>
#include <lamina/detail/fft.hpp>
#include <lamina/detail/fused.hpp>
#include <lamina/fft/options.hpp>
#include <lamina/queue.hpp>

namespace lamina::fft {

/// Names the element type of a signal's spectrum.
template <class Signal>
struct SpectrumOf {
    using type = std::complex<Signal>;  ///< Of a real signal.
};

/// Names the element type of a complex signal's spectrum.
template <class Real>
struct SpectrumOf<std::complex<Real>> {
    using type = std::complex<Real>;  ///< The signal's own.
};

/// The element type of a signal's spectrum: `std::complex` of the same precision.
template <class Signal>
using Spectrum = typename SpectrumOf<Signal>::type;

/// A transform of one shape. `Signal` is float, double or `std::complex` of either.
///
/// A plan is tied to a device, a shape and its options, never to memory: one plan serves every offset, stride, queue
/// and thread, and holds no scratch between calls. Definitions, scaling and the treatment of non-Hermitian input are
/// NumPy's. Input and output may overlap in any way, and no byte outside the output changes unless
/// Options::overwrite_input says so.
template <class Signal>
class Plan {
public:
    /// An empty handle. Using it throws InvalidArgument.
    Plan() = default;

    /// Checks the shape and the options, and builds nothing yet: kernels depend on the strides of the arrays.
    /// A repeated axis and a transformed axis of length 0 throw InvalidArgument. An empty batch does nothing.
    Plan(const Device& device, const Shape& signal_shape, const Options& options = {})
        : state_(detail::make_plan(device, detail::signal_type_of<Signal>(), signal_shape, options)) {}

    /// The device that it runs on.
    Device device() const { return detail::plan_device(state_.get()); }
    /// The shape that it was made for.
    Shape signal_shape() const { return detail::plan_signal_shape(state_.get()); }
    /// The signal's shape. For a real signal, the last of Options::axes shrinks from n to n / 2 + 1.
    Shape spectrum_shape() const { return detail::plan_spectrum_shape(state_.get()); }

    /// From signal to spectrum. The first call on a new layout may block while kernels are built.
    void forward(const Queue& queue, const In<Signal>& in, const Array<Spectrum<Signal>>& out) const {
        detail::run_plan(state_.get(), Direction::forward, queue, detail::view_of(in), detail::view_of(out));
    }

    /// The same from a writable array, which is spared the making of a read-only handle.
    template <std::same_as<Signal> T>
    void forward(const Queue& queue, const Array<T>& in, const Array<Spectrum<Signal>>& out) const {
        detail::run_plan(state_.get(), Direction::forward, queue, detail::view_of(in), detail::view_of(out));
    }

    /// From a formula, or an array of another type, to an array of any type that the result converts to.
    template <class Source, class T>
    requires detail::NeedsFormulas<Source, T, Signal, Spectrum<Signal>>
    void forward(const Queue& queue, const Source& in, const Array<T>& out) const {
        forward(queue, in, out, detail::NoMap{});
    }

    /// The same, with a map on the way out. `map` is called once, now, with an Expression that stands for the
    /// transform's result, and returns the formula that `out` is set to. The result is as if all input were read first.
    template <class Source, class T, class Map>
    void forward(const Queue& queue, const Source& in, const Array<T>& out, Map&& map) const {
        detail::run_fused(state_.get(), Direction::forward, queue, detail::input_node<signal_kind>(in),
                          detail::mapped_output<NumberKind::complex, Map>(out),
                          detail::node_map<NumberKind::complex>(map));
    }

    /// From spectrum to signal. The first call on a new layout may block while kernels are built.
    void inverse(const Queue& queue, const In<Spectrum<Signal>>& in, const Array<Signal>& out) const {
        detail::run_plan(state_.get(), Direction::inverse, queue, detail::view_of(in), detail::view_of(out));
    }

    /// The same from a writable array, which is spared the making of a read-only handle.
    template <std::same_as<Spectrum<Signal>> T>
    void inverse(const Queue& queue, const Array<T>& in, const Array<Signal>& out) const {
        detail::run_plan(state_.get(), Direction::inverse, queue, detail::view_of(in), detail::view_of(out));
    }

    /// From a formula, or an array of another type, to an array of any type that the result converts to.
    template <class Source, class T>
    requires detail::NeedsFormulas<Source, T, Spectrum<Signal>, Signal>
    void inverse(const Queue& queue, const Source& in, const Array<T>& out) const {
        inverse(queue, in, out, detail::NoMap{});
    }

    /// The same, with a map on the way out. `map` is called once, now, with an Expression that stands for the
    /// transform's result, and returns the formula that `out` is set to. The result is as if all input were read first.
    template <class Source, class T, class Map>
    void inverse(const Queue& queue, const Source& in, const Array<T>& out, Map&& map) const {
        detail::run_fused(state_.get(), Direction::inverse, queue, detail::input_node<NumberKind::complex>(in),
                          detail::mapped_output<signal_kind, Map>(out), detail::node_map<signal_kind>(map));
    }

    /// What a call on these arrays would do, or throw. Builds the kernels that it needs, so it also warms the plan.
    Explanation explain(Direction direction, const In<Signal>& signal, const In<Spectrum<Signal>>& spectrum) const {
        return detail::explain_plan(state_.get(), direction, detail::view_of(signal), detail::view_of(spectrum));
    }

    /// The same for a call with formulas. The signal still comes first, whichever of the two is the input.
    template <detail::Term OfSignal, detail::Term OfSpectrum>
    requires(!std::convertible_to<OfSignal, In<Signal>> ||
             !std::convertible_to<OfSpectrum, In<Spectrum<Signal>>>) Explanation
        explain(Direction direction, const OfSignal& signal, const OfSpectrum& spectrum)
    const { return explain(direction, signal, spectrum, detail::NoMap{}); }

    /// The same with a map. If both sides are arrays and the spectrum's is complex, a generic map must compile for the
    /// result of either direction.
    template <class OfSignal, class OfSpectrum, class Map>
    Explanation explain(Direction direction, const OfSignal& signal, const OfSpectrum& spectrum, Map&& map) const {
        constexpr bool is_forward_output =
            detail::is_lamina_array<OfSpectrum> && detail::domain_of<OfSpectrum> < NumberKind::complex;
        if (direction == Direction::forward) return explain_from<NumberKind::complex>(direction, signal, spectrum, map);
        if constexpr (is_forward_output && signal_kind == NumberKind::real && !std::same_as<Map, detail::NoMap>) {
            detail::refuse_to_explain(direction);
        } else {
            return explain_from<signal_kind>(direction, spectrum, signal, map);
        }
    }

    /// Whether the handle is not empty.
    explicit operator bool() const { return state_ != nullptr; }
    /// Whether both are copies of one plan.
    bool operator==(const Plan& other) const = default;

private:
    static constexpr NumberKind signal_kind = detail::domain_of<Signal>;

    template <NumberKind bin, class Source, class Target, class Map>
    Explanation explain_from(Direction direction, const Source& in, const Target& out, Map& map) const {
        if constexpr (requires {
                          requires detail::is_lamina_array<Target>;
                          map(std::declval<Expression<bin>>());
                      }) {
            return detail::explain_fused(state_.get(), direction, detail::node_of(in), detail::node_of(out),
                                         detail::node_map<bin>(map));
        } else {
            detail::refuse_to_explain(direction);
        }
    }

    friend detail::Access;
    std::shared_ptr<const detail::PlanState> state_;
};

}  // namespace lamina::fft
