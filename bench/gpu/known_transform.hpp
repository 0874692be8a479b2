// A signal and its spectrum as formulas, so that arrays of gigabytes are made and checked without leaving the device.
#pragma once

#include <lamina/lamina.hpp>

namespace lamina::bench {

// The signal, of rank 3, is the outer product of three random vectors. Its spectrum is the outer product of their
// transforms, which the host computes by the definition.
template <class Signal>
class KnownTransform {
public:
    using Bin = fft::Spectrum<Signal>;

    KnownTransform(const Queue& queue, const Shape& shape, const Axes& axes);

    // Fills the input of a transform in that direction, and fills its output with NaN.
    void set_up(fft::Direction direction, const Array<Signal>& signal, const Array<Bin>& spectrum) const;
    void write_spectrum(const Array<Bin>& spectrum) const;

    // Whether the output is right, once it is multiplied by `scale`. Blocks.
    bool is_right(fft::Direction direction, const Array<Signal>& signal, const Array<Bin>& spectrum,
                  double scale) const;

private:
    Queue queue_;
    std::vector<Array<Signal>> signal_factors_;
    std::vector<Array<Bin>> spectrum_factors_;
};

}  // namespace lamina::bench
