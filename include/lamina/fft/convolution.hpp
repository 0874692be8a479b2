/// \file
/// Convolution and correlation by Fourier transforms, in any number of dimensions.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>

#include <lamina/array.hpp>
#include <lamina/detail/fft.hpp>
#include <lamina/expressions/evaluation.hpp>
#include <lamina/fft/options.hpp>
#include <lamina/queue.hpp>

namespace lamina::fft {

/// Which part of a convolution to give, for a signal of n points and a filter of m along an axis.
enum class ConvolutionMode {
    full,      ///< All n + m - 1 points.
    same,      ///< The n in the middle, from point (m - 1) / 2.
    valid,     ///< The |n - m| + 1 that no padding reaches. One input must cover the other on every convolved axis.
    circular,  ///< The n points of a periodic signal. The filter starts at lag 0, and is no longer than the signal.
};

/// How to convolve.
struct ConvolutionOptions {
    ConvolutionMode mode = ConvolutionMode::full;  ///< The part to give.
    /// Axes of the output. None given: as many last axes as the input of lower rank has. The others are a batch, along
    /// which the signal and the filter broadcast as in NumPy.
    Axes axes = {};
    Engine engine = Engine::automatic;  ///< The engine for the transforms.
    std::optional<Pool> pool = {};      ///< As Options::pool. It also holds the filter's spectrum.
};

}  // namespace lamina::fft

namespace lamina::detail::toolbox {

enum class Filtering { convolution, correlation };

class ConvolutionState;

// Whether every one of the arguments is an Array of T, which may be read-only.
template <class T, class... Argument>
inline constexpr bool are_arrays_of = ((std::is_same_v<Argument, Array<T>> ||
                                        std::is_same_v<Argument, Array<const T>>)&&...);

template <class T>
inline constexpr bool is_signal = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                                  std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

// Arguments that a convolution of T refuses. The overloads that take them give one error in place of a list of
// candidates.
template <class T, class... Argument>
concept Misfits = (is_lazy<Argument> && ...) && !(is_signal<T> && are_arrays_of<T, Argument...>);

template <class... Argument>
void refuse_misfits() {
    static_assert(sizeof...(Argument) == 0,
                  "a convolution takes Arrays of one type, which is float, double or std::complex of either, "
                  "and its output is writable: assign() the others to Arrays of that type first");
}

// Each of these checks its arguments. A null plan is an empty handle.
std::shared_ptr<const ConvolutionState> make_convolution(const Queue& queue, SignalType type, const Shape& signal_shape,
                                                         const View& filter, const fft::ConvolutionOptions& options);
Device convolution_device(const ConvolutionState* plan);
Shape convolution_signal_shape(const ConvolutionState* plan);
Shape convolution_output_shape(const ConvolutionState* plan);
void run_convolution(const ConvolutionState* plan, Filtering filtering, const Queue& queue, const View& signal,
                     const View& output);
// No output: a new one.
View filter_once(Filtering filtering, SignalType type, const Queue& queue, const View& signal, const View& filter,
                 const std::optional<View>& output, const fft::ConvolutionOptions& options);

}  // namespace lamina::detail::toolbox

namespace lamina::fft {

/// A filter's spectrum, kept for many signals of one shape. `T` is float, double or `std::complex` of either.
///
/// It serves every offset, stride, queue and thread. Signal and output may overlap in any way. A long signal with a
/// short filter goes block by block, so that the scratch does not grow with it, unless the output overlaps it.
template <class T>
class ConvolutionPlan {
public:
    /// An empty handle. Using it throws InvalidArgument.
    ConvolutionPlan() = default;

    /// Transforms `filter` on `queue`. Later work on that queue may change it.
    ConvolutionPlan(const Queue& queue, const Shape& signal_shape, const In<T>& filter,
                    const ConvolutionOptions& options = {})
        : state_(detail::toolbox::make_convolution(queue, detail::signal_type_of<T>(), signal_shape,
                                                   detail::view_of(filter), options)) {}

    /// The device that it runs on.
    Device device() const { return detail::toolbox::convolution_device(state_.get()); }
    /// The shape that it was made for.
    Shape signal_shape() const { return detail::toolbox::convolution_signal_shape(state_.get()); }
    /// The shape of a result.
    Shape output_shape() const { return detail::toolbox::convolution_output_shape(state_.get()); }

    /// As fft::convolve().
    void convolve(const Queue& queue, const In<T>& signal, const Array<T>& out) const {
        detail::toolbox::run_convolution(state_.get(), detail::toolbox::Filtering::convolution, queue,
                                         detail::view_of(signal), detail::view_of(out));
    }

    /// As fft::correlate().
    void correlate(const Queue& queue, const In<T>& signal, const Array<T>& out) const {
        detail::toolbox::run_convolution(state_.get(), detail::toolbox::Filtering::correlation, queue,
                                         detail::view_of(signal), detail::view_of(out));
    }

    /// \cond
    template <class Filter>
    requires detail::toolbox::Misfits<T, Filter> ConvolutionPlan(const Queue&, const Shape&, const Filter&,
                                                                 const ConvolutionOptions& = {}) {
        detail::toolbox::refuse_misfits<T, Filter>();
    }
    template <class Signal, class Out>
    requires detail::toolbox::Misfits<T, Signal> || detail::toolbox::Misfits<Out, Array<T>>
    void convolve(const Queue&, const Signal&, const Array<Out>&) const {
        detail::toolbox::refuse_misfits<T, Signal, Out>();
    }
    template <class Signal, class Out>
    requires detail::toolbox::Misfits<T, Signal> || detail::toolbox::Misfits<Out, Array<T>>
    void correlate(const Queue&, const Signal&, const Array<Out>&) const {
        detail::toolbox::refuse_misfits<T, Signal, Out>();
    }
    /// \endcond

    /// Whether the handle is not empty.
    explicit operator bool() const { return state_ != nullptr; }
    /// Whether both are copies of one plan.
    bool operator==(const ConvolutionPlan& other) const = default;

private:
    std::shared_ptr<const detail::toolbox::ConvolutionState> state_;
};

/// Point k of the full result is the sum over j of `signal[k - j] * filter[j]`.
template <class T>
requires detail::toolbox::is_signal<T>
void convolve(const Queue& queue, const In<T>& signal, const In<T>& filter, const Array<T>& out,
              const ConvolutionOptions& options = {}) {
    detail::toolbox::filter_once(detail::toolbox::Filtering::convolution, detail::signal_type_of<T>(), queue,
                                 detail::view_of(signal), detail::view_of(filter), detail::view_of(out), options);
}

/// The sum over j of `signal[lag + j] * conj(filter[j])`. The full result starts at a lag of 1 - m, and the circular
/// one at 0.
template <class T>
requires detail::toolbox::is_signal<T>
void correlate(const Queue& queue, const In<T>& signal, const In<T>& filter, const Array<T>& out,
               const ConvolutionOptions& options = {}) {
    detail::toolbox::filter_once(detail::toolbox::Filtering::correlation, detail::signal_type_of<T>(), queue,
                                 detail::view_of(signal), detail::view_of(filter), detail::view_of(out), options);
}

/// The convolution, as a new array.
template <class T>
requires detail::toolbox::is_signal<std::remove_const_t<T>> Array<std::remove_const_t<T>> convolve(
    const Queue& queue, const Array<T>& signal, const In<T>& filter, const ConvolutionOptions& options = {}) {
    using Value = std::remove_const_t<T>;
    return detail::Access::make<Array<Value>>(
        detail::toolbox::filter_once(detail::toolbox::Filtering::convolution, detail::signal_type_of<Value>(), queue,
                                     detail::view_of(signal), detail::view_of(filter), std::nullopt, options));
}

/// The correlation, as a new array.
template <class T>
requires detail::toolbox::is_signal<std::remove_const_t<T>> Array<std::remove_const_t<T>> correlate(
    const Queue& queue, const Array<T>& signal, const In<T>& filter, const ConvolutionOptions& options = {}) {
    using Value = std::remove_const_t<T>;
    return detail::Access::make<Array<Value>>(
        detail::toolbox::filter_once(detail::toolbox::Filtering::correlation, detail::signal_type_of<Value>(), queue,
                                     detail::view_of(signal), detail::view_of(filter), std::nullopt, options));
}

/// \cond
template <class Signal, class Filter, class T>
requires detail::toolbox::Misfits<T, Signal, Filter>
void convolve(const Queue&, const Signal&, const Filter&, const Array<T>&, const ConvolutionOptions& = {}) {
    detail::toolbox::refuse_misfits<Signal, Filter, T>();
}

template <class Signal, class Filter, class T = detail::ElementOf<Signal>>
requires detail::toolbox::Misfits<T, Signal, Filter> Array<T> convolve(const Queue&, const Signal&, const Filter&,
                                                                       const ConvolutionOptions& = {}) {
    detail::toolbox::refuse_misfits<Signal, Filter>();
    return {};
}

template <class Signal, class Filter, class T>
requires detail::toolbox::Misfits<T, Signal, Filter>
void correlate(const Queue&, const Signal&, const Filter&, const Array<T>&, const ConvolutionOptions& = {}) {
    detail::toolbox::refuse_misfits<Signal, Filter, T>();
}

template <class Signal, class Filter, class T = detail::ElementOf<Signal>>
requires detail::toolbox::Misfits<T, Signal, Filter> Array<T> correlate(const Queue&, const Signal&, const Filter&,
                                                                        const ConvolutionOptions& = {}) {
    detail::toolbox::refuse_misfits<Signal, Filter>();
    return {};
}
/// \endcond

}  // namespace lamina::fft
