// A view in a guarded allocation of its own, with its contents as the references take them.
#pragma once

#include "tests/conformance/fft/toolbox/references.hpp"
#include "tests/support/fft/engines.hpp"
#include "tests/support/fft/oracle.hpp"
#include "tests/support/fft/random_views.hpp"

namespace lamina::test {

template <class T>
struct Placed {
    Placed(const Queue& queue, const Placement& placement, const Pool& pool = {})
        : memory(queue, placement.bytes, pool), view(placement.in<T>(memory)) {}
    // In C order.
    Placed(const Queue& queue, const Shape& shape, const Pool& pool = {})
        : Placed(queue, Placement{shape, {}, 0, sizeof(T) * transformed_points(shape)}, pool) {}

    // Gives a part of the allocation random values, and returns what it then holds.
    Exact randomise(const Array<T>& part, unsigned seed = 1) {
        memory.set(part, random_values<T>(part.size(), seed));
        return exact(part.shape(), memory.known(part));
    }
    Exact randomise(unsigned seed = 1) { return randomise(view, seed); }

    // What an operation wrote there. Fails the test if any other byte changed.
    Exact result(const Array<T>& part) {
        Exact values = exact(part.shape(), memory.take(part));
        memory.check_unchanged();
        return values;
    }
    Exact result() { return result(view); }

    Guarded memory;
    Array<T> view;
};

// The library's bound for a transform of that many points, once for each transform that the result went through.
template <class T>
void check_near(const Exact& got, const Exact& want, Index points, int transforms = 1) {
    CHECK(distance(got, want) <= transforms * error_bound<T>(points) * largest(want));
}

// The host, whose blocks are small enough for a test to need many, with that many threads for as long as this lives.
struct HostSubject : EngineSubject {
    explicit HostSubject(int threads)
        : EngineSubject{Device::open("host"), fft::Engine::cpu, Queue(Device::open("host"))} {
        set_cpu_threads(threads);
    }
    HostSubject(const HostSubject&) = delete;
    HostSubject& operator=(const HostSubject&) = delete;
    ~HostSubject() { set_cpu_threads(0); }
};

// An engine that builds kernels for each layout gets fewer draws.
inline int draws_for(const EngineSubject& subject, int many, int few) {
    return randomness().rounds *
           (subject.engine == fft::Engine::cpu && subject.device.info().id == "host" ? many : few);
}

}  // namespace lamina::test
