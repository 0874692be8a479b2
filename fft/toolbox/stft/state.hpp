// What the handles to one short-time transform share: its weights, and the transforms of a block of frames.
#pragma once

#include "fft/toolbox/fourier.hpp"
#include "fft/toolbox/stft/framing.hpp"

namespace lamina::detail::toolbox {

class StftState {
public:
    // Blocks.
    StftState(std::string_view operation, DeviceState& device, SignalType type, const Shape& signal_shape,
              std::span<const double> window, Index hop, const fft::StftOptions& options);

    DeviceState& device() const { return device_; }
    const Shape& signal_shape() const { return signal_shape_; }
    Shape spectrum_shape() const;
    bool is_invertible() const { return !lost_sample_; }

    void forward(const Queue& queue, const View& input, const View& output) const;
    void inverse(const Queue& queue, const View& input, const View& output) const;

private:
    // The batch's axes, and then these. The functions below take views in that order.
    Shape batch_and(std::initializer_list<Index> extents) const;
    Fourier transform(std::string_view operation, Index least_frames) const;
    // Frames of fft_length samples, windowed, and zero beyond the window.
    SharedNode framed(const View& samples) const;
    View send(std::span<const double> values, double scale) const;
    SharedNode weighted(const View& samples, const View& weights) const;
    // Row r becomes the sum of the parts of frames that cover the hop at which slot `first_slot + r` starts.
    void overlap_and_add(const Queue& queue, const View& slots, Index first_slot, const View& rows) const;

    DeviceState& device_;
    SignalType type_;
    Shape signal_shape_;
    Index axis_;
    fft::StftOptions options_;
    Framing framing_;
    Fourier forward_;
    Fourier inverse_;
    std::optional<Fourier> inner_;  // of many frames that lie wholly on the signal, in place of blocks
    Index first_inner_frame_ = 0;
    std::optional<Index> lost_sample_;
    // Real, and on the device.
    View window_;            // padded to fft_length
    View extent_of_window_;  // 1 within the window and 0 beyond; empty if there is no padding
    View synthesis_weights_;
    View head_;
    View tail_;
};

}  // namespace lamina::detail::toolbox
