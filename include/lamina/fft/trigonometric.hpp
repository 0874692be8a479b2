/// \file
/// Discrete cosine and sine transforms of types 1 to 4, under SciPy's names.
///
/// Input and output are real and have one shape. Definitions and scaling are SciPy's. With Norm::ortho each transform
/// is an orthogonal matrix, and with Norm::none both directions are FFTW's unscaled REDFT and RODFT. An unknown type,
/// and a DCT-I along an axis of one point, throw InvalidArgument.
#pragma once

#include <concepts>
#include <memory>

#include <lamina/array.hpp>
#include <lamina/detail/trigonometric.hpp>
#include <lamina/fft/options.hpp>
#include <lamina/queue.hpp>

namespace lamina::fft {

/// A cosine or sine transform of one shape: use it as DctPlan or DstPlan. `Real` is float or double.
///
/// Like a Plan, it serves every offset, stride, queue and thread, and holds no scratch between calls. Input and output
/// may overlap in any way. It reads and writes every view where it lies, so Options::allow_staging matters only for
/// memory that the device cannot reach.
template <class Real, Wave wave>
class TrigonometricPlan {
public:
    /// An empty handle. Using it throws InvalidArgument.
    TrigonometricPlan() = default;

    /// `type` is 1, 2, 3 or 4.
    TrigonometricPlan(const Device& device, const Shape& shape, int type, const Options& options = {})
        : state_(detail::toolbox::make_trigonometric(device, detail::toolbox::trigonometric_kind<Real>(wave, type),
                                                     shape, options)) {}

    /// The device that it runs on.
    Device device() const { return detail::toolbox::trigonometric_device(state_.get(), wave); }
    /// The shape of its input and of its output.
    Shape signal_shape() const { return detail::toolbox::trigonometric_shape(state_.get(), wave); }

    /// As dctn() or dstn().
    void forward(const Queue& queue, const In<Real>& in, const Array<Real>& out) const {
        detail::toolbox::run_trigonometric(state_.get(), wave, Direction::forward, queue, detail::view_of(in),
                                           detail::view_of(out));
    }

    /// As idctn() or idstn().
    void inverse(const Queue& queue, const In<Real>& in, const Array<Real>& out) const {
        detail::toolbox::run_trigonometric(state_.get(), wave, Direction::inverse, queue, detail::view_of(in),
                                           detail::view_of(out));
    }

    /// Whether the handle is not empty.
    explicit operator bool() const { return state_ != nullptr; }
    /// Whether both are copies of one plan.
    bool operator==(const TrigonometricPlan& other) const = default;

private:
    std::shared_ptr<const detail::toolbox::TrigonometricState> state_;
};

/// A reusable cosine transform.
template <class Real>
using DctPlan = TrigonometricPlan<Real, Wave::cosine>;

/// A reusable sine transform.
template <class Real>
using DstPlan = TrigonometricPlan<Real, Wave::sine>;

/// The cosine transform of that type, through the cache of one-shot plans.
template <class R>
void dctn(const Queue& queue, const In<R>& in, const Array<R>& out, int type, const Options& options = {}) {
    detail::toolbox::trigonometric_into("fft::dctn", detail::toolbox::trigonometric_kind<R>(Wave::cosine, type),
                                        Direction::forward, queue, detail::view_of(in), detail::view_of(out), options);
}

/// The inverse of dctn() of the same type and norm.
template <class R>
void idctn(const Queue& queue, const In<R>& in, const Array<R>& out, int type, const Options& options = {}) {
    detail::toolbox::trigonometric_into("fft::idctn", detail::toolbox::trigonometric_kind<R>(Wave::cosine, type),
                                        Direction::inverse, queue, detail::view_of(in), detail::view_of(out), options);
}

/// The sine transform of that type, through the cache of one-shot plans.
template <class R>
void dstn(const Queue& queue, const In<R>& in, const Array<R>& out, int type, const Options& options = {}) {
    detail::toolbox::trigonometric_into("fft::dstn", detail::toolbox::trigonometric_kind<R>(Wave::sine, type),
                                        Direction::forward, queue, detail::view_of(in), detail::view_of(out), options);
}

/// The inverse of dstn() of the same type and norm.
template <class R>
void idstn(const Queue& queue, const In<R>& in, const Array<R>& out, int type, const Options& options = {}) {
    detail::toolbox::trigonometric_into("fft::idstn", detail::toolbox::trigonometric_kind<R>(Wave::sine, type),
                                        Direction::inverse, queue, detail::view_of(in), detail::view_of(out), options);
}

/// \cond
// Each gives one line of error for an input that is not of the output's type.
template <class Source, class R>
requires(!std::convertible_to<Source, In<R>>) void dctn(const Queue&, const Source&, const Array<R>&, int,
                                                        const Options& = {}) {
    detail::toolbox::refuse_unlike_arrays<Source>();
}
template <class Source, class R>
requires(!std::convertible_to<Source, In<R>>) void idctn(const Queue&, const Source&, const Array<R>&, int,
                                                         const Options& = {}) {
    detail::toolbox::refuse_unlike_arrays<Source>();
}
template <class Source, class R>
requires(!std::convertible_to<Source, In<R>>) void dstn(const Queue&, const Source&, const Array<R>&, int,
                                                        const Options& = {}) {
    detail::toolbox::refuse_unlike_arrays<Source>();
}
template <class Source, class R>
requires(!std::convertible_to<Source, In<R>>) void idstn(const Queue&, const Source&, const Array<R>&, int,
                                                         const Options& = {}) {
    detail::toolbox::refuse_unlike_arrays<Source>();
}
/// \endcond

}  // namespace lamina::fft
