/// \file
/// The short-time Fourier transform and its inverse.
#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include <lamina/array.hpp>
#include <lamina/detail/fft.hpp>
#include <lamina/detail/out_of_memory.hpp>
#include <lamina/fft/plan.hpp>
#include <lamina/queue.hpp>

namespace lamina::fft {

/// The windows that get_window() makes.
enum class Window {
    boxcar,    ///< All ones.
    hann,      ///< One period of a raised cosine.
    hamming,   ///< A raised cosine whose ends stay at 0.08.
    blackman,  ///< Three cosine terms, for lower side lobes.
};

/// The periodic window of that length, as SciPy's function of this name gives it.
std::vector<double> get_window(Window window, Index length);

/// What the frames do at the ends of a signal.
enum class StftBoundary {
    zeros,  ///< The first is centred on sample 0, and they go on over zeros until one is centred at or past the end.
    none,   ///< They are those of Array::windows: the first starts at sample 0, and all lie within the signal.
};

/// What each frame's transform is divided by.
enum class StftScaling {
    spectrum,  ///< The sum of the window, so that a complex tone gives its own amplitude.
    psd,       ///< The root of the sum of its squares, so that squared bins are a power density at a sample rate of 1.
    none,      ///< Nothing.
};

/// How to cut and transform frames. The defaults are those of `scipy.signal.stft`.
struct StftOptions {
    Index axis = -1;                              ///< The axis of time. The others are a batch.
    StftBoundary boundary = StftBoundary::zeros;  ///< The frames at the ends.
    StftScaling scaling = StftScaling::spectrum;  ///< The scale of the spectrum.
    std::optional<Index> fft_length = {};  ///< Zeros follow each frame up to this length. None given: the window's.
    Engine engine = Engine::automatic;     ///< The engine for the transforms.
    std::optional<Pool> pool = {};         ///< As Options::pool. It also holds the window.
};

}  // namespace lamina::fft

namespace lamina::detail::toolbox {

class StftState;

// Each of these checks its arguments. A null plan is an empty handle.
std::shared_ptr<const StftState> make_stft(const Device& device, SignalType type, const Shape& signal_shape,
                                           std::span<const double> window, Index hop, const fft::StftOptions& options);
Device stft_device(const StftState* plan);
Shape stft_signal_shape(const StftState* plan);
Shape stft_spectrum_shape(const StftState* plan);
bool stft_is_invertible(const StftState* plan);
void run_stft(const StftState* plan, fft::Direction direction, const Queue& queue, const View& input,
              const View& output);

}  // namespace lamina::detail::toolbox

namespace lamina::fft {

/// The transforms of the windowed frames of a signal. `Signal` is float, double or `std::complex` of either.
///
/// It serves every offset, stride, queue and thread. Input and output may overlap in any way. Frames are views of the
/// signal and are taken a few at a time, so the scratch does not grow with it, unless the output overlaps the input.
template <class Signal>
class StftPlan {
public:
    /// An empty handle. Using it throws InvalidArgument.
    StftPlan() = default;

    /// Blocks, to send the window to the device. Frames have its length, and start `hop` samples apart.
    StftPlan(const Device& device, const Shape& signal_shape, std::span<const double> window, Index hop,
             const StftOptions& options = {})
        : state_(detail::toolbox::make_stft(device, detail::signal_type_of<Signal>(), signal_shape, window, hop,
                                            options)) {}

    /// The same, for a window of floats.
    template <std::ranges::forward_range Floats>
    requires std::same_as < std::ranges::range_value_t<Floats>,
    float > StftPlan(const Device& device, const Shape& signal_shape, const Floats& window, Index hop,
                     const StftOptions& options = {}) try
        : StftPlan(device, signal_shape, std::vector<double>(std::ranges::begin(window), std::ranges::end(window)), hop,
                   options) {
    } catch (const std::bad_alloc&) {
        detail::refuse_for_lack_of_memory("fft::StftPlan");
    }

    /// The device that it runs on.
    Device device() const { return detail::toolbox::stft_device(state_.get()); }
    /// The shape that it was made for.
    Shape signal_shape() const { return detail::toolbox::stft_signal_shape(state_.get()); }
    /// As in Array::windows, the axis of time counts the frames, and a new last axis holds the bins of each:
    /// `fft_length / 2 + 1` for a real signal, and `fft_length` for a complex one.
    Shape spectrum_shape() const { return detail::toolbox::stft_spectrum_shape(state_.get()); }
    /// Whether the frames give every sample some weight, which inverse() needs.
    bool is_invertible() const { return detail::toolbox::stft_is_invertible(state_.get()); }

    /// From signal to spectrum.
    void forward(const Queue& queue, const In<Signal>& in, const Array<Spectrum<Signal>>& out) const {
        detail::toolbox::run_stft(state_.get(), Direction::forward, queue, detail::view_of(in), detail::view_of(out));
    }

    /// Restores the signal. Of a spectrum that has been changed, it gives the signal whose own is nearest by least
    /// squares. Throws InvalidArgument, naming a sample that is lost, unless is_invertible().
    void inverse(const Queue& queue, const In<Spectrum<Signal>>& in, const Array<Signal>& out) const {
        detail::toolbox::run_stft(state_.get(), Direction::inverse, queue, detail::view_of(in), detail::view_of(out));
    }

    /// Whether the handle is not empty.
    explicit operator bool() const { return state_ != nullptr; }
    /// Whether both are copies of one plan.
    bool operator==(const StftPlan& other) const = default;

private:
    std::shared_ptr<const detail::toolbox::StftState> state_;
};

}  // namespace lamina::fft
