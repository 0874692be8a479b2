// Lengths with a large prime factor, as cyclic convolutions: Rader's for a prime, and Bluestein's for any length.
#include <algorithm>

#include "fft/engines/cpu/chirp.hpp"
#include "fft/engines/cpu/columns/column_transform.hpp"

namespace lamina::detail::cpu {
namespace {

template <class Real>
std::vector<Factor<Real>> as_factors(const std::vector<std::complex<double>>& values) {
    return {values.begin(), values.end()};
}

// Convolves the columns of a buffer at the start of the scratch with a fixed kernel, in two halves.
template <class Real>
class ColumnConvolution {
public:
    ColumnConvolution(const std::vector<std::complex<double>>& spectrum, Index pitch, CostModel& costs)
        : length_(static_cast<Index>(spectrum.size())),
          pitch_(pitch),
          spectrum_(as_factors<Real>(spectrum)),
          forward_(complex_columns<Real>({length_, fft::Direction::forward, 1, pitch}, costs)),
          inverse_(complex_columns<Real>({length_, fft::Direction::inverse, 1, pitch}, costs)) {}

    Index length() const { return length_; }
    Index scratch_reals() const { return length_ * pitch_ + forward_->scratch_reals(); }
    Panel<Real> buffer(Real* scratch) const { return {scratch, pitch_}; }

    void transform(Panel<Real> buffer, PanelWork work) const {
        forward_->run(buffer, buffer, Stores::cached, buffer.row(length_), work);
    }
    void filter(Panel<Real> buffer, PanelWork work) const {
        kernels.multiply_panel(buffer, buffer, length_, spectrum_.data(), work);
    }
    void transform_back(Panel<Real> buffer, PanelWork work) const {
        inverse_->run(buffer, buffer, Stores::cached, buffer.row(length_), work);
    }

    PointKernels<Real> kernels = point_kernels<Real>();

private:
    Index length_;
    Index pitch_;
    std::vector<Factor<Real>> spectrum_;
    ColumnTransformPointer<Real> forward_;
    ColumnTransformPointer<Real> inverse_;
};

template <class Real>
class BluesteinColumns final : public ColumnTransform<Real> {
public:
    BluesteinColumns(const Chirp& chirp, Index pitch, CostModel& costs)
        : chirp_(as_factors<Real>(chirp.values)), convolution_(chirp.spectrum, pitch, costs) {}

    Index scratch_reals() const override { return convolution_.scratch_reals(); }

    void run(Panel<const Real> source, Panel<Real> target, Stores /*stores*/, Real* scratch,
             PanelWork work) const override {
        const auto length = static_cast<Index>(chirp_.size());
        const Panel<Real> buffer = convolution_.buffer(scratch);
        convolution_.kernels.multiply_panel(source, buffer, length, chirp_.data(), work);
        std::fill(buffer.row(length), buffer.row(convolution_.length()), Real{0});
        convolution_.transform(buffer, work);
        convolution_.filter(buffer, work);
        convolution_.transform_back(buffer, work);
        convolution_.kernels.multiply_panel(buffer, target, length, chirp_.data(), work);
    }

private:
    std::vector<Factor<Real>> chirp_;
    ColumnConvolution<Real> convolution_;
};

// The successive powers of the least generator of the numbers 1 .. prime - 1.
std::vector<Index> generator_powers(Index prime) {
    std::vector<Index> powers;
    for (Index generator = 2; static_cast<Index>(powers.size()) != prime - 1; ++generator) {
        powers.assign(1, 1);
        for (Index power = generator; power != 1; power = power * generator % prime) powers.push_back(power);
    }
    return powers;
}

// With inputs in the order g^q and outputs in the order g^-q, all points but the first form a cyclic convolution.
template <class Real>
class RaderColumns final : public ColumnTransform<Real> {
public:
    RaderColumns(const ColumnShape& shape, CostModel& costs)
        : inputs_(generator_powers(shape.length)),
          outputs_(inverses_of(inputs_)),
          scale_(static_cast<Real>(shape.scale)),
          convolution_(spectrum_of(outputs_, shape), shape.pitch, costs),
          lanes_(costs.lanes()) {}

    Index scratch_reals() const override { return convolution_.scratch_reals(); }

    void run(Panel<const Real> source, Panel<Real> target, Stores /*stores*/, Real* scratch,
             PanelWork work) const override {
        const Panel<Real> buffer = convolution_.buffer(scratch);
        convolution_.kernels.pick_rows(source, inputs_, buffer, work);
        convolution_.transform(buffer, work);
        // Every output needs the first input added. Adding it to the convolution's constant term does that, once we
        // allow for the filter's factor of -1 / (n - 1) on that term.
        const auto others = static_cast<Real>(inputs_.size());
        for (Index column = 0; column < 2 * lanes_ * work.vectors; ++column) {
            const Real first = source.data[column];
            target.data[column] = (first + buffer.data[column]) * scale_;
            buffer.data[column] -= first * others;
        }
        convolution_.filter(buffer, work);
        convolution_.transform_back(buffer, work);
        convolution_.kernels.place_rows(buffer, outputs_, target, work);
    }

private:
    static std::vector<Index> inverses_of(std::vector<Index> powers) {
        std::reverse(powers.begin() + 1, powers.end());
        return powers;
    }

    static std::vector<std::complex<double>> spectrum_of(const std::vector<Index>& powers, const ColumnShape& shape) {
        const Roots<double> roots(shape.length, shape.direction);
        std::vector<std::complex<double>> kernel;
        kernel.reserve(powers.size());
        for (const Index power : powers) kernel.emplace_back(roots[power]);
        auto spectrum = kernel_spectrum(std::move(kernel), shape.scale);
        // These are Gauss sums, whose sizes are known exactly. Restoring them removes half of the rounding error.
        const double unit = shape.scale / static_cast<double>(powers.size());
        const long double size = std::abs(unit) * std::sqrt(static_cast<long double>(shape.length));
        for (auto& value : spectrum) {
            const std::complex<long double> wide = value;
            if (value != 0.0) value = wide * (size / std::sqrt(wide.real() * wide.real() + wide.imag() * wide.imag()));
        }
        spectrum.front() = -unit;
        return spectrum;
    }

    std::vector<Index> inputs_;
    std::vector<Index> outputs_;
    Real scale_;
    ColumnConvolution<Real> convolution_;
    Index lanes_;
};

}  // namespace

template <class Real>
ColumnTransformPointer<Real> bluestein_columns(const ColumnShape& shape, Index padded_length, CostModel& costs) {
    const Chirp chirp(shape.length, padded_length, shape.direction, shape.scale);
    return std::make_unique<BluesteinColumns<Real>>(chirp, shape.pitch, costs);
}

template <class Real>
ColumnTransformPointer<Real> rader_columns(const ColumnShape& shape, CostModel& costs) {
    return std::make_unique<RaderColumns<Real>>(shape, costs);
}

template ColumnTransformPointer<float> bluestein_columns(const ColumnShape&, Index, CostModel&);
template ColumnTransformPointer<double> bluestein_columns(const ColumnShape&, Index, CostModel&);
template ColumnTransformPointer<float> rader_columns(const ColumnShape&, CostModel&);
template ColumnTransformPointer<double> rader_columns(const ColumnShape&, CostModel&);

}  // namespace lamina::detail::cpu
