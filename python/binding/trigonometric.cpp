// The cosine and sine transforms.
#include <numbers>

#include "python/binding/operations.hpp"

namespace lamina::python {
namespace {

// The points of an axis that are weighted to make a transform orthogonal.
struct Ends {
    bool first = false;
    bool last = false;

    explicit operator bool() const { return first || last; }
};

// Those of the input, which are multiplied by the weight, and those of the output, which are divided by it.
std::pair<Ends, Ends> weighted_ends(const Trigonometric& call) {
    const bool is_cosine = call.wave == fft::Wave::cosine;
    if (call.type == 1 && is_cosine) return {{true, true}, {true, true}};
    if (call.type != 2 && call.type != 3) return {};
    const Ends ends{is_cosine, !is_cosine};
    // Types 2 and 3 are each other's inverses.
    if ((call.type == 2) == (call.direction == fft::Direction::forward)) return {{}, ends};
    return {ends, {}};
}

template <class Real>
void weigh(const Queue& queue, const Array<Real>& array, const Axes& axes, Ends ends, double weight) {
    const auto scale = [&](const Array<Real>& edge) { assign(queue, edge, edge * weight); };
    for (const Index axis : axes) {
        if (ends.first) scale(array.slice(axis, {0, 1}));
        if (ends.last) scale(array.slice(axis, {-1}));
    }
}

template <class Real>
void run_on_reals(const Trigonometric& call, const Queue& queue, const View& in, const View& out) {
    // lamina orthogonalises with Norm::ortho and with no other. Any other wish takes the weights, or their undoing.
    const bool is_as_in_lamina = call.orthogonalize == (call.options.norm == fft::Norm::ortho);
    const auto [before, after] = is_as_in_lamina ? std::pair<Ends, Ends>{} : weighted_ends(call);
    const double weight = call.orthogonalize ? std::numbers::sqrt2 : 1 / std::numbers::sqrt2;

    const auto target = out.as<Real>();
    const bool needs_copy = in.type != out.type || in.shape != out.shape || before;
    if (needs_copy) {
        place(queue, in, target);
        weigh(queue, target, call.options.axes, before, weight);
    }
    const bool is_forward = call.direction == fft::Direction::forward;
    const auto transform = call.wave == fft::Wave::cosine ? (is_forward ? fft::dctn<Real> : fft::idctn<Real>)
                                                          : (is_forward ? fft::dstn<Real> : fft::idstn<Real>);
    transform(queue, (needs_copy ? out : in).as<const Real>(), target, call.type, call.options);
    weigh(queue, target, call.options.axes, after, 1 / weight);
}

template <class Real>
void run_trigonometric(const Trigonometric& call, const Queue& queue, const View& in, const View& out) {
    if (!is_complex(out.type)) return run_on_reals<Real>(call, queue, in, out);
    // Through the output, or the real parts of the result could land on imaginary parts that are yet to be read.
    place(queue, in, out.as<std::complex<Real>>());
    for (const int part : {0, 1}) run_on_reals<Real>(call, queue, part_of(out, part), part_of(out, part));
}

}  // namespace

void Trigonometric::operator()(const Queue& queue, const View& in, const View& out) const {
    const bool is_single = out.type == Type::f32 || out.type == Type::c64;
    (is_single ? run_trigonometric<float> : run_trigonometric<double>)(*this, queue, cropped(in, out.shape), out);
}

}  // namespace lamina::python
