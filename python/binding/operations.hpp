// SciPy's transforms in terms of lamina's. Each takes an input of any type, and cuts or pads it to suit the output.
//
// The Python side has checked the arguments. Axes are counted from 0, and the output's type sets the precision.
#pragma once

#include <vector>

#include <lamina/lamina.hpp>

#include "python/binding/view.hpp"

namespace lamina::python {

// Which sides of a Fourier transform are complex.
enum class Form { complex, from_real, to_real };

// From real and inverse is SciPy's ihfftn; to real and forward is its hfftn.
struct Fourier {
    Form form;
    fft::Direction direction;
    Index last_length;  // of the signal, along the last of the axes
    fft::Options options;

    void operator()(const Queue& queue, const View& in, const View& out) const;
};

struct Trigonometric {
    fft::Wave wave;
    int type;
    fft::Direction direction;
    bool orthogonalize;
    fft::Options options;

    void operator()(const Queue& queue, const View& in, const View& out) const;
};

// Between views of one type and shape. An axis is shifted as often as it is listed, so with none this is a copy.
struct Shift {
    fft::Direction direction;
    std::vector<Index> axes;

    void operator()(const Queue& queue, const View& in, const View& out) const;
};

inline bool is_on_host(const Queue& queue) { return queue.device().info().backend == Backend::host; }

// Converts `in`, which is nowhere longer than `out`, into the start of `out`, and sets the rest to zero.
template <class T>
void place(const Queue& queue, const View& in, const Array<T>& out) {
    if (in.type == type_of<T>) return fft::pad_or_crop(queue, in.as<const T>(), out);
    constexpr NumberKind kind = std::is_floating_point_v<T> ? NumberKind::real : NumberKind::complex;
    // The zeros come last, since they may lie on the input.
    assign(queue, cropped(View::of(out, type_of<T>), in.shape).template as<T>(), in.formula<kind>());
    for (Index axis = 0; axis < std::ssize(in.shape); ++axis) {
        if (in.shape[axis] < out.shape()[axis]) fill(queue, out.slice(axis, {in.shape[axis]}), T{});
    }
}

}  // namespace lamina::python
