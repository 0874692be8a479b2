// The inner loops of the engine, which are compiled once for each instruction set and chosen when a plan is made.
//
// A vector holds `lanes` complex numbers, real and imaginary parts interleaved as in memory. A panel is a matrix whose
// rows are a whole number of vectors wide; each of its columns is one line to transform. All strides count reals.
#pragma once

#include <algorithm>
#include <array>
#include <complex>
#include <span>

#include "fft/engines/cpu/kernels/prefetcher.hpp"
#include "fft/engines/cpu/machine.hpp"

namespace lamina::detail::cpu {

// A complex factor, laid out so that a vector is multiplied by it with two broadcasts and one shuffle.
template <class Real>
struct Factor {
    Factor() = default;
    template <class Precise>
    explicit Factor(std::complex<Precise> value)
        : real{static_cast<Real>(value.real()), static_cast<Real>(value.real())},
          imaginary{static_cast<Real>(-value.imag()), static_cast<Real>(value.imag())} {}

    std::array<Real, 2> real;
    std::array<Real, 2> imaginary;
};

template <class Real>
struct Panel {
    Real* data;
    Index pitch;

    Real* row(Index index) const { return data + index * pitch; }
    // Every `step`th row, starting from `first`.
    Panel rows(Index first, Index step = 1) const { return {row(first), step * pitch}; }
    operator Panel<const Real>() const { return {data, pitch}; }
};

// What all the kernels that work on one panel share.
struct PanelWork {
    Index vectors;  // the panel's width
    Prefetcher& prefetcher;
};

// A streaming store bypasses the caches. It needs addresses that are multiples of the vector's size.
enum class Stores { cached, streaming };

// ---- Passes

// Point `p` of butterfly `b` is the row at `data + b * butterfly_stride + p * point_stride`.
template <class Real>
struct Butterflies {
    Real* data;
    Index butterfly_stride;
    Index point_stride;
};

template <class Real>
struct Pass {
    Index radix;
    Index butterflies;
    Real sign;                     // 1 forward, -1 inverse
    const Factor<Real>* twiddles;  // one for each point of each butterfly, the first real; null for none
    const Real* matrix;            // for a radix with no kernel of its own: see `odd_radix_block`
};

// Source and target are the same rows, or disjoint.
template <class Real>
using PassKernel = void (*)(const Pass<Real>&, Butterflies<const Real> source, Butterflies<Real> target, Stores,
                            PanelWork);

// A radix that has its own kernel, which makes it from two smaller ones without leaving the registers.
struct Radix {
    int first;
    int second;
    constexpr int value() const { return first * second; }
};
inline constexpr std::array<Radix, 20> radices{{{1, 1}, {1, 2}, {1, 3}, {1, 4},  {1, 5}, {2, 3},  {1, 7},
                                                {1, 8}, {3, 3}, {2, 5}, {1, 11}, {4, 3}, {1, 13}, {2, 7},
                                                {3, 5}, {4, 4}, {4, 5}, {8, 3},  {5, 5}, {8, 4}}};

constexpr bool has_own_kernel(Index radix) {
    return std::any_of(radices.begin(), radices.end(), [radix](Radix own) { return own.value() == radix; });
}

// Other primes up to this share one kernel that multiplies by a matrix. Beyond it a convolution is faster.
inline constexpr Index largest_odd_radix = 167;
// That kernel makes this many pairs of outputs at once. For each block of outputs k = 1, 2, ..., for each input
// j = 1 .. radix / 2, its matrix holds the cosine and the sine of 2 pi j k / radix for each k of the block.
inline constexpr Index odd_radix_block = 4;

template <class Real>
PassKernel<Real> pass_kernel(Index radix, bool twiddled);

// ---- Passes along contiguous rows, which transpose in the registers

template <class Real>
struct RowPass {
    Index length;  // of a row
    Real sign;
    Real scale;
    // For an opening pass: for each vector of columns, for each point, the `real` pair of the Factor of each lane, and
    // then their `imaginary` pairs. The scale is part of them.
    const Real* twiddles;
};

template <class Real>
using RowKernel = void (*)(const RowPass<Real>&, Panel<const Real> source, Panel<Real> target, Index rows, Stores,
                           Prefetcher&);

// The whole transform of rows as long as one radix, a whole vector of rows at a time, maybe in place. Null if there is
// no such kernel.
template <class Real>
RowKernel<Real> short_row_kernel(Index length);

// The first three of four steps. It takes a row as a matrix of `radix` rows, each at least a vector long; transforms
// the columns; and writes the result twiddled and transposed, as a panel `radix` wide. The last vector of columns may
// overlap the one before it. Null unless the radix has its own kernel, and is a whole number of vectors.
template <class Real>
RowKernel<Real> opening_kernel(Index radix);

constexpr bool can_open(Index radix, const VectorUnit& unit) {
    return radix % std::max<Index>(unit.lanes, 4) == 0 && radix <= unit.largest_radix;
}

// All four steps of short rows, which stay in the registers. It takes the twiddles of that opening, and may be in
// place.
template <class Real>
RowKernel<Real> whole_row_kernel(Index radix, Index columns);

inline constexpr std::array<Radix, 4> whole_rows{{{4, 4}, {4, 8}, {8, 8}, {8, 16}}};

constexpr bool has_whole_row_kernel(Index radix, Index columns, Index lanes) {
    return radix % lanes == 0 && radix * columns <= 32 * lanes &&
           std::any_of(whole_rows.begin(), whole_rows.end(),
                       [=](Radix own) { return own.first == radix && own.second == columns; });
}

// ---- Passes along contiguous rows, with the real and the imaginary parts in vectors of their own
//
// A *bundle* is 2 * lanes successive complex numbers as two such vectors. They are in the order that an unpacking
// instruction puts right, which `number_in_bundle` gives. A row is decimated in time: an opening pass makes transforms
// of `width` points, each in whole bundles, and every later pass joins `radix` transforms into one. The later passes
// are forward ones; for an inverse transform the two vectors of each bundle change places, which comes to the same.

template <class Real>
constexpr Index number_in_bundle(Index position, Index lanes) {
    const Index run = std::min<Index>(lanes, 8 / sizeof(Real));
    return position / run % 2 * lanes + position / (2 * run) * run + position % run;
}

// If `width` is not a whole number of bundles, the last overlaps the one before it.
constexpr Index first_of_bundle(Index bundle, Index width, Index lanes) {
    return std::min(bundle * 2 * lanes, width - 2 * lanes);
}

template <class Real>
struct SplitPass {
    Index parts;  // the opening's transforms: in a row, or for a later pass in each transform that it joins
    Index width;
    Index part_reals;    // of the bundles that hold `width` numbers
    Index chosen_parts;  // how many of those parts to do, from where the pointers are
    // Of a later pass: for each bundle, for each point but the first.
    const Real* twiddles = nullptr;
    // Of the opening. `places` says where each of its transforms goes, in reals.
    const std::int32_t* places = nullptr;
    Real sign = 1;
    Real scale = 1;
};

// The rows of the panels are whole rows for the opening and the closing pass, and else the transforms that it makes.
template <class Real>
using SplitKernel = void (*)(const SplitPass<Real>&, Panel<const Real> source, Panel<Real> target, Index rows, Stores,
                             Prefetcher&);

// The opening is out of place, and needs at least a vector of parts. The closing pass puts the numbers back as they lie
// in memory; if no bundles overlap, it may do so in place. The others are in place.
enum class SplitStage { opening, middle, forward_closing, inverse_closing };

constexpr bool has_split_kernel(SplitStage stage, Index radix, const VectorUnit& unit) {
    if (unit.lanes < 2 || radix < 2 || !has_own_kernel(radix)) return false;
    if (stage != SplitStage::opening) return radix <= 8;
    // At most a fifth of the lanes may be wasted on the overlap.
    return radix >= 2 * unit.lanes && radix <= unit.registers && 5 * radix >= 4 * round_up(radix, 2 * unit.lanes);
}

template <class Real>
SplitKernel<Real> split_kernel(SplitStage, Index radix);

// ---- Moving lines between memory and a panel

// The real part of point `p` of line `l` is at `p * point_stride + l * line_stride`.
struct Lines {
    Index points;
    Index point_stride;
    Index line_stride;
    Index imaginary_offset = 1;

    // The lines are the columns of a panel as they are.
    bool are_adjacent() const { return line_stride == 2 && imaginary_offset == 1; }
    bool are_contiguous() const { return point_stride == 2 && imaginary_offset == 1; }
    // Real lines side by side, read as complex numbers that are each two successive points.
    bool are_adjacent_reals() const { return line_stride == 1; }
};

// The factors between the two halves of a four-step transform. The vectors of lines come in groups of 2^group_shift.
// Row `r` of vector `v` of group `g` is multiplied by vector `v * points + r` of `fine`, and if there is a coarse
// table, also by its entry `g * points + r`.
template <class Real>
struct PanelTwiddles {
    const Real* fine = nullptr;
    const Factor<Real>* coarse = nullptr;
    int group_shift = 0;
    Index first_vector = 0;  // of the panel, among all the lines
};

template <class Real>
struct MoveKernels {
    // Lanes beyond `count` lines, up to a whole vector, get finite values.
    void (*gather)(const Real* source, const Lines&, Index count, Panel<Real> target, Prefetcher&);
    // Twiddles need contiguous lines.
    void (*scatter)(Panel<const Real> source, Real* target, const Lines&, Index count, PanelTwiddles<Real>, Stores,
                    Prefetcher&);
};

template <class Real>
MoveKernels<Real> move_kernels();

// ---- Kernels that work point by point

// Turns the transform of `half` complex numbers, each two successive reals, into that of the reals, or back. With
// a = source[k] and b = conj(source[half - k]), target[k] = scale (a + b) + factor[k] (a - b), and target[half - k]
// is the conjugate of the difference of those two terms. Kernels do 0 < k <= half / 2; the two ends are special.
template <class Real>
struct PointKernels {
    void (*unfold_panel)(Panel<Real>, Index half, Real scale, const Factor<Real>* factors, PanelWork);
    // RealUnfolding::ends for the columns of a panel.
    void (*unfold_ends)(Panel<Real>, Index half, Real scale, fft::Direction, Index vectors);
    // Does begin <= k < end, which is at least a vector. Source and target are the same or disjoint.
    void (*unfold_row)(const Real* source, Real* target, Index half, Real scale, const Real* factors, Index begin,
                       Index end, Prefetcher&);
    // Multiplies each row by its factor.
    void (*multiply_panel)(Panel<const Real> source, Panel<Real> target, Index rows, const Factor<Real>*, PanelWork);
    void (*multiply_row)(const Real* source, Real* target, Index points, const Real* factors, Prefetcher&);
    // From reals to complex numbers, and back to the real parts. They do whole vectors, and give the points done.
    Index (*widen_row)(const Real* source, Real* target, Index points);
    Index (*narrow_row)(const Real* source, Real* target, Index points);
    // Copy row rows[i] of the source to row i of the target, and row i of the source to row rows[i] of the target.
    void (*pick_rows)(Panel<const Real> source, std::span<const Index> rows, Panel<Real> target, PanelWork);
    void (*place_rows)(Panel<const Real> source, std::span<const Index> rows, Panel<Real> target, PanelWork);
    // Makes each of `pairs` even rows real, and its imaginary parts the real parts of the next row.
    void (*split_parts)(Panel<Real>, Index pairs, PanelWork);
    // The reverse, which drops the imaginary parts of both rows.
    void (*join_parts)(Panel<Real>, Index pairs, PanelWork);
};

template <class Real>
PointKernels<Real> point_kernels();

}  // namespace lamina::detail::cpu
