// The complex, real and Hermitian transforms.
#include "python/binding/operations.hpp"

namespace lamina::python {
namespace {

using fft::Direction;

constexpr auto conjugate = [](const auto& bin) { return conj(bin); };

// A transform with the other sign is the conjugate of one with the other direction's scaling.
fft::Options with_other_scaling(fft::Options options) {
    using enum fft::Norm;
    if (options.norm != ortho) options.norm = options.norm == forward ? backward : forward;
    return options;
}

// Setting up a fused call takes several microseconds, which is longer than a pass of its own over a small array.
template <class T>
bool fusing_pays(const Queue& queue, const Array<T>& out) {
    constexpr Index fewest_elements = 4096;
    return out.size() >= fewest_elements || !is_on_host(queue);
}

template <class T, NumberKind kind>
Array<T> evaluated(const Queue& queue, const Shape& shape, const Expression<kind>& formula) {
    Array<T> copy(queue.device(), shape);
    assign(queue, copy, formula);
    return copy;
}

template <class Real>
void from_real(const Queue& queue, Direction direction, const View& in, const Array<std::complex<Real>>& out,
               const fft::Options& options) {
    if (direction == Direction::inverse && fusing_pays(queue, out)) {
        fft::rfftn(queue, in.formula<NumberKind::real>(), out, conjugate, with_other_scaling(options));
    } else if (direction == Direction::inverse) {
        from_real(queue, Direction::forward, in, out, with_other_scaling(options));
        assign(queue, out, conj(out));
    } else if (in.type == type_of<Real>) {
        fft::rfftn(queue, in.as<const Real>(), out, options);
    } else if (!fusing_pays(queue, out)) {
        fft::rfftn(queue, evaluated<Real>(queue, in.shape, in.formula<NumberKind::real>()), out, options);
    } else {
        fft::rfftn(queue, in.formula<NumberKind::real>(), out, options);
    }
}

template <class Real>
void to_real(const Queue& queue, Direction direction, const View& in, const Array<Real>& out,
             const fft::Options& options) {
    using Complex = std::complex<Real>;
    const bool is_inverse = direction == Direction::inverse;
    if (is_inverse && in.type == type_of<Complex>) return fft::irfftn(queue, in.as<const Complex>(), out, options);
    const auto half = is_inverse ? in.formula<NumberKind::complex>() : conj(in.formula<NumberKind::complex>());
    const fft::Options scaled = is_inverse ? options : with_other_scaling(options);
    if (fusing_pays(queue, out)) return fft::irfftn(queue, half, out, scaled);
    fft::irfftn(queue, evaluated<Complex>(queue, in.shape, half), out, scaled);
}

// Sets `target` to the conjugate of `source` at the opposite frequency along each of `axes`.
template <class Complex>
void mirror(const Queue& queue, const Array<Complex>& source, const Array<Complex>& target,
            std::span<const Index> axes) {
    if (target.size() == 0) return;
    if (axes.empty()) return assign(queue, target, conj(source));
    const Index axis = axes.front();
    mirror(queue, source.slice(axis, {0, 1}), target.slice(axis, {0, 1}), axes.subspan(1));
    mirror(queue, source.slice(axis, {-1, 0, -1}), target.slice(axis, {1}), axes.subspan(1));
}

// The whole spectrum of a real signal, from the half that a real transform gives.
template <class Complex>
void by_symmetry(const Queue& queue, Direction direction, const View& in, const Array<Complex>& out,
                 const fft::Options& options) {
    const Index last = options.axes[-1];
    const Index length = in.shape[last];
    from_real(queue, direction, in, out.slice(last, {0, length / 2 + 1}), options);
    mirror(queue, out.slice(last, {(length - 1) / 2, 0, -1}), out.slice(last, {length / 2 + 1}),
           {options.axes.begin(), options.axes.end() - 1});
}

// Mirroring halves the arithmetic, which is what a CPU waits for, but takes 2^(axes - 1) more passes.
template <class Complex>
bool symmetry_pays(const Queue& queue, const Array<Complex>& out, const Axes& axes) {
    return is_on_host(queue) && axes.size() <= (fusing_pays(queue, out) ? 3 : 1);
}

template <class Complex, class Source>
void complex_transform(const Queue& queue, Direction direction, const Source& in, const Array<Complex>& out,
                       const fft::Options& options) {
    direction == Direction::forward ? fft::fftn(queue, in, out, options) : fft::ifftn(queue, in, out, options);
}

// Runs `transform` on the input as it lies if cutting gives it that shape, and else on a padded copy.
template <class T, class Transform>
void at_shape(const Queue& queue, const View& in, const Shape& shape, const fft::Options& options,
              const Transform& transform) {
    const View kept = cropped(in, shape);
    if (kept.shape == shape) return transform(kept, options);
    const Array<T> padded(queue.device(), shape);
    place(queue, kept, padded);
    fft::Options on_copy = options;
    on_copy.overwrite_input = true;
    transform(View::of(padded, type_of<T>), on_copy);
}

template <class Real>
void run_complex(const Fourier& call, const Queue& queue, const View& in, const View& out) {
    using Complex = std::complex<Real>;
    const auto spectrum = out.as<Complex>();
    if (!is_complex(in.type) && symmetry_pays(queue, spectrum, call.options.axes)) {
        return at_shape<Real>(queue, in, out.shape, call.options, [&](const View& signal, const fft::Options& options) {
            by_symmetry(queue, call.direction, signal, spectrum, options);
        });
    }
    const View kept = cropped(in, out.shape);
    if (kept.shape != out.shape || (kept.type != out.type && !fusing_pays(queue, spectrum))) {
        place(queue, kept, spectrum);
        complex_transform(queue, call.direction, spectrum, spectrum, call.options);
    } else if (kept.type == out.type) {
        complex_transform(queue, call.direction, kept.as<const Complex>(), spectrum, call.options);
    } else {
        complex_transform(queue, call.direction, kept.formula<NumberKind::complex>(), spectrum, call.options);
    }
}

template <class Real>
void run_fourier(const Fourier& call, const Queue& queue, const View& in, const View& out) {
    if (call.form == Form::complex) return run_complex<Real>(call, queue, in, out);
    Shape shape = out.shape;
    if (call.form == Form::from_real) {
        shape[call.options.axes[-1]] = call.last_length;
        at_shape<Real>(queue, in, shape, call.options, [&](const View& signal, const fft::Options& options) {
            from_real(queue, call.direction, signal, out.as<std::complex<Real>>(), options);
        });
    } else {
        shape[call.options.axes[-1]] = call.last_length / 2 + 1;
        at_shape<std::complex<Real>>(queue, in, shape, call.options,
                                     [&](const View& half, const fft::Options& options) {
                                         to_real(queue, call.direction, half, out.as<Real>(), options);
                                     });
    }
}

}  // namespace

void Fourier::operator()(const Queue& queue, const View& in, const View& out) const {
    const bool is_single = out.type == Type::f32 || out.type == Type::c64;
    is_single ? run_fourier<float>(*this, queue, in, out) : run_fourier<double>(*this, queue, in, out);
}

}  // namespace lamina::python
