// Lengths with a large prime factor, as cyclic convolutions: Rader's for a prime, and Bluestein's for any length.
#include <algorithm>

#include "fft/engines/cpu/chirp.hpp"
#include "fft/engines/cpu/columns/column_transform.hpp"

namespace lamina::detail::cpu {
namespace {

template <class Real>
Table<Factor<Real>> as_factors(const std::vector<std::complex<double>>& values) {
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
    Table<Factor<Real>> spectrum_;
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
    Table<Factor<Real>> chirp_;
    ColumnConvolution<Real> convolution_;
};

template <class Real>
class RaderColumns final : public ColumnTransform<Real> {
public:
    RaderColumns(const ColumnShape& shape, const RaderOrder& order, CostModel& costs)
        : inputs_(order.inputs.begin(), order.inputs.end()),
          outputs_(order.outputs.begin(), order.outputs.end()),
          scale_(static_cast<Real>(shape.scale)),
          convolution_(order.spectrum, shape.pitch, costs),
          lanes_(costs.lanes()) {}

    Index scratch_reals() const override { return convolution_.scratch_reals(); }

    void run(Panel<const Real> source, Panel<Real> target, Stores /*stores*/, Real* scratch,
             PanelWork work) const override {
        const Panel<Real> buffer = convolution_.buffer(scratch);
        convolution_.kernels.pick_rows(source, inputs_, buffer, work);
        convolution_.transform(buffer, work);
        for (Index column = 0; column < 2 * lanes_ * work.vectors; ++column) {
            target.data[column] =
                add_first_input(source.data[column], buffer.data[column], convolution_.length() + 1) * scale_;
        }
        convolution_.filter(buffer, work);
        convolution_.transform_back(buffer, work);
        convolution_.kernels.place_rows(buffer, outputs_, target, work);
    }

private:
    Table<Index> inputs_;
    Table<Index> outputs_;
    Real scale_;
    ColumnConvolution<Real> convolution_;
    Index lanes_;
};

}  // namespace

template <class Real>
ColumnTransformPointer<Real> bluestein_columns(const ColumnShape& shape, Index padded_length, CostModel& costs) {
    const Chirp chirp(shape.length, shape.length, padded_length, shape.direction, shape.scale);
    return std::make_unique<BluesteinColumns<Real>>(chirp, shape.pitch, costs);
}

template <class Real>
ColumnTransformPointer<Real> rader_columns(const ColumnShape& shape, CostModel& costs) {
    return std::make_unique<RaderColumns<Real>>(shape, RaderOrder(shape.length, shape.direction, shape.scale), costs);
}

template ColumnTransformPointer<float> bluestein_columns(const ColumnShape&, Index, CostModel&);
template ColumnTransformPointer<double> bluestein_columns(const ColumnShape&, Index, CostModel&);
template ColumnTransformPointer<float> rader_columns(const ColumnShape&, CostModel&);
template ColumnTransformPointer<double> rader_columns(const ColumnShape&, CostModel&);

}  // namespace lamina::detail::cpu
