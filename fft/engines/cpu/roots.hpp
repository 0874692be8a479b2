// Roots of unity, in a higher precision than the tables that are rounded from them.
#pragma once

#include <hwy/aligned_allocator.h>

#include <complex>
#include <new>
#include <type_traits>
#include <vector>

#include <lamina/fft/options.hpp>

#include "fft/engines/cpu/machine.hpp"
#include "fft/engines/cpu/tables.hpp"

namespace lamina::detail::cpu {

template <class Real>
using Precise = std::conditional_t<std::is_same_v<Real, float>, double, long double>;

// The powers of exp(-2 pi i / order) for a forward transform, and of its conjugate for an inverse one. Each is the
// product of two entries of small tables, which is many times faster than a sine and a cosine.
template <class Real>
class Roots {
public:
    using Value = std::complex<Precise<Real>>;

    Roots(Index order, fft::Direction direction);

    // For 0 <= power < order.
    Value operator[](Index power) const {
        const Value coarse = coarse_[power >> shift_];
        const Value fine = fine_[power & ((Index{1} << shift_) - 1)];
        // std::complex's own product checks for infinities, at several times the cost.
        return {coarse.real() * fine.real() - coarse.imag() * fine.imag(),
                coarse.real() * fine.imag() + coarse.imag() * fine.real()};
    }

private:
    int shift_;
    Table<Value> coarse_;
    Table<Value> fine_;
};

// Complex numbers for kernels to load as vectors, and so aligned to a cache line.
template <class Real>
class VectorTable {
public:
    VectorTable() = default;
    explicit VectorTable(Index size)
        : reals_(hwy::AllocateAligned<Real>(2 * size).release(), Free{2 * size * sizeof(Real)}) {
        if (!reals_) throw std::bad_alloc();
        table_bytes_taken += reals_.get_deleter().bytes;
    }

    template <class Wide>
    void set(Index position, std::complex<Wide> value) {
        reals_[2 * position] = static_cast<Real>(value.real());
        reals_[2 * position + 1] = static_cast<Real>(value.imag());
    }

    Real* data() { return reals_.get(); }
    const Real* data() const { return reals_.get(); }

private:
    struct Free {
        void operator()(Real* reals) const {
            table_bytes_taken -= bytes;
            hwy::AlignedFreer()(reals);
        }

        std::size_t bytes;
    };

    std::unique_ptr<Real[], Free> reals_{nullptr, Free{0}};
};

// As kernels take a direction.
template <class Real>
constexpr Real sign_of(fft::Direction direction) {
    return direction == fft::Direction::forward ? 1 : -1;
}

}  // namespace lamina::detail::cpu
