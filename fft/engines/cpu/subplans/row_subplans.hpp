// Subplans that go once along a single row, point by point.
#pragma once

#include <complex>
#include <span>

#include <lamina/fft/options.hpp>

#include "core/layout/loops.hpp"
#include "fft/engines/cpu/subplans/subplan.hpp"

namespace lamina::detail::cpu {

// A row in memory, for a copy.
struct RowLayout {
    Index length;
    Index stride_bytes;
    bool is_real;
};

template <class Real>
struct RowSubplans {
    // Pads with zeros or crops to the target's length, and adds or drops imaginary parts.
    static SubplanPointer copy(RowLayout source, RowLayout target);

    // In place, and drops that term's imaginary part.
    static SubplanPointer halve_constant_term();

    // Contiguous, and maybe in place. The target is padded with zeros to its length.
    static SubplanPointer multiply(std::span<const std::complex<double>> factors, Index target_length);

    // Applies RealUnfolding to a row of even length, at least four vectors long. Contiguous, and maybe in place.
    static SubplanPointer unfold(Index length, fft::Direction direction, double scale, const Loop& rows);
};

}  // namespace lamina::detail::cpu
