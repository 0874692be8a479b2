// fftshift and ifftshift.
#include <algorithm>

#include "python/binding/operations.hpp"

namespace lamina::python {

void Shift::operator()(const Queue& queue, const View& in, const View& out) const {
    with_type(out.type, [&]<class T>() {
        const auto target = out.as<T>();
        auto source = in.as<const T>();
        if (axes.empty()) return copy(queue, source, target);
        // lamina takes an axis once in a call, so each call takes the axes up to the next repeat.
        for (auto next = axes.begin(); next != axes.end(); source = target) {
            Axes distinct;
            while (next != axes.end() && std::ranges::count(distinct, *next) == 0) distinct.push_back(*next++);
            direction == fft::Direction::forward ? fft::fftshift(queue, source, target, distinct)
                                                 : fft::ifftshift(queue, source, target, distinct);
        }
    });
}

}  // namespace lamina::python
