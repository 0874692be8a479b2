/// \file
/// Transforms in one call, under NumPy's names, and the bounded cache of plans behind them.
///
/// Each call means the same as that of a Plan with the same options. A returned array is in C order, and comes from
/// Options::pool, else from the input's pool. A call with formulas transforms in double precision if its input or its
/// output is double, and otherwise in single.
#pragma once

#include <complex>
#include <cstddef>
#include <optional>
#include <type_traits>

#include <lamina/array.hpp>
#include <lamina/detail/fft.hpp>
#include <lamina/detail/fused.hpp>
#include <lamina/fft/options.hpp>
#include <lamina/queue.hpp>

namespace lamina::fft {

/// The forward transform of a complex array.
template <class R>
void fftn(const Queue& queue, const In<std::complex<R>>& in, const Array<std::complex<R>>& out,
          const Options& options = {}) {
    detail::transform_into({"fft::fftn", detail::signal_type_of<std::complex<R>>(), Direction::forward}, queue,
                           detail::view_of(in), detail::view_of(out), options);
}

/// The inverse of fftn().
template <class R>
void ifftn(const Queue& queue, const In<std::complex<R>>& in, const Array<std::complex<R>>& out,
           const Options& options = {}) {
    detail::transform_into({"fft::ifftn", detail::signal_type_of<std::complex<R>>(), Direction::inverse}, queue,
                           detail::view_of(in), detail::view_of(out), options);
}

/// The forward transform of a real array. The last of Options::axes shrinks from n to n / 2 + 1.
template <class R>
void rfftn(const Queue& queue, const In<R>& in, const Array<std::complex<R>>& out, const Options& options = {}) {
    detail::transform_into({"fft::rfftn", detail::signal_type_of<R>(), Direction::forward}, queue, detail::view_of(in),
                           detail::view_of(out), options);
}

/// The inverse of rfftn(). The shape of `out` tells an even length from the odd one after it.
template <class R>
void irfftn(const Queue& queue, const In<std::complex<R>>& in, const Array<R>& out, const Options& options = {}) {
    detail::transform_into({"fft::irfftn", detail::signal_type_of<R>(), Direction::inverse}, queue, detail::view_of(in),
                           detail::view_of(out), options);
}

/// fftn() of a formula, with a map on the way out as in Plan::forward.
template <class Source, class T, detail::NotOptions Map>
void fftn(const Queue& queue, const Source& in, const Array<T>& out, Map&& map, const Options& options = {}) {
    detail::transform_formulas<NumberKind::complex, NumberKind::complex>(
        {"fft::fftn", detail::SignalType::c64, Direction::forward}, queue, in, out, map, options);
}

/// fftn() of a formula, or between arrays of other types.
template <class Source, class T>
requires detail::OneShotNeedsFormulas<Source, T, false, false>
void fftn(const Queue& queue, const Source& in, const Array<T>& out, const Options& options = {}) {
    fft::fftn(queue, in, out, detail::NoMap{}, options);
}

/// ifftn() of a formula, with a map on the way out as in Plan::inverse.
template <class Source, class T, detail::NotOptions Map>
void ifftn(const Queue& queue, const Source& in, const Array<T>& out, Map&& map, const Options& options = {}) {
    detail::transform_formulas<NumberKind::complex, NumberKind::complex>(
        {"fft::ifftn", detail::SignalType::c64, Direction::inverse}, queue, in, out, map, options);
}

/// ifftn() of a formula, or between arrays of other types.
template <class Source, class T>
requires detail::OneShotNeedsFormulas<Source, T, false, false>
void ifftn(const Queue& queue, const Source& in, const Array<T>& out, const Options& options = {}) {
    fft::ifftn(queue, in, out, detail::NoMap{}, options);
}

/// rfftn() of a formula, with a map on the way out as in Plan::forward.
template <class Source, class T, detail::NotOptions Map>
void rfftn(const Queue& queue, const Source& in, const Array<T>& out, Map&& map, const Options& options = {}) {
    detail::transform_formulas<NumberKind::real, NumberKind::complex>(
        {"fft::rfftn", detail::SignalType::f32, Direction::forward}, queue, in, out, map, options);
}

/// rfftn() of a formula, or between arrays of other types.
template <class Source, class T>
requires detail::OneShotNeedsFormulas<Source, T, true, false>
void rfftn(const Queue& queue, const Source& in, const Array<T>& out, const Options& options = {}) {
    fft::rfftn(queue, in, out, detail::NoMap{}, options);
}

/// irfftn() of a formula, with a map on the way out as in Plan::inverse.
template <class Source, class T, detail::NotOptions Map>
void irfftn(const Queue& queue, const Source& in, const Array<T>& out, Map&& map, const Options& options = {}) {
    detail::transform_formulas<NumberKind::complex, NumberKind::real>(
        {"fft::irfftn", detail::SignalType::f32, Direction::inverse}, queue, in, out, map, options);
}

/// irfftn() of a formula, or between arrays of other types.
template <class Source, class T>
requires detail::OneShotNeedsFormulas<Source, T, false, true>
void irfftn(const Queue& queue, const Source& in, const Array<T>& out, const Options& options = {}) {
    fft::irfftn(queue, in, out, detail::NoMap{}, options);
}

/// The forward transform of a complex array, as a new array.
template <class T>
Array<std::remove_const_t<T>> fftn(const Queue& queue, const Array<T>& in, const Options& options = {}) {
    using Complex = std::remove_const_t<T>;
    static_assert(!std::is_arithmetic_v<Complex>, "fft::fftn takes a complex array: use rfftn for a real one");
    return detail::Access::make<Array<Complex>>(detail::transform_to_new(
        {"fft::fftn", detail::signal_type_of<Complex>(), Direction::forward}, queue, detail::view_of(in), {}, options));
}

/// The inverse of fftn(), as a new array.
template <class T>
Array<std::remove_const_t<T>> ifftn(const Queue& queue, const Array<T>& in, const Options& options = {}) {
    using Complex = std::remove_const_t<T>;
    static_assert(!std::is_arithmetic_v<Complex>, "fft::ifftn takes a complex array");
    return detail::Access::make<Array<Complex>>(
        detail::transform_to_new({"fft::ifftn", detail::signal_type_of<Complex>(), Direction::inverse}, queue,
                                 detail::view_of(in), {}, options));
}

/// The forward transform of a real array, as a new array.
template <class T>
Array<std::complex<std::remove_const_t<T>>> rfftn(const Queue& queue, const Array<T>& in, const Options& options = {}) {
    using Real = std::remove_const_t<T>;
    static_assert(std::is_arithmetic_v<Real>, "fft::rfftn takes a real array: use fftn for a complex one");
    return detail::Access::make<Array<std::complex<Real>>>(detail::transform_to_new(
        {"fft::rfftn", detail::signal_type_of<Real>(), Direction::forward}, queue, detail::view_of(in), {}, options));
}

/// The inverse of rfftn(), as a new array with `last_length` elements along the last of Options::axes. Nothing is
/// cropped or padded, so `in` has `last_length / 2 + 1` there.
template <class T>
Array<typename T::value_type> irfftn(const Queue& queue, const Array<T>& in, Index last_length,
                                     const Options& options = {}) {
    using Real = typename T::value_type;
    static_assert(std::is_same_v<const T, const std::complex<Real>>, "fft::irfftn takes a complex array");
    return detail::Access::make<Array<Real>>(
        detail::transform_to_new({"fft::irfftn", detail::signal_type_of<Real>(), Direction::inverse}, queue,
                                 detail::view_of(in), last_length, options));
}

/// \cond
// Each gives one line of error for a formula with no output.
template <NumberKind kind>
void fftn(const Queue& /*queue*/, const Expression<kind>& /*in*/, const Options& /*options*/ = {}) {
    detail::refuse_new_array<kind>();
}
template <NumberKind kind>
void ifftn(const Queue& /*queue*/, const Expression<kind>& /*in*/, const Options& /*options*/ = {}) {
    detail::refuse_new_array<kind>();
}
template <NumberKind kind>
void rfftn(const Queue& /*queue*/, const Expression<kind>& /*in*/, const Options& /*options*/ = {}) {
    detail::refuse_new_array<kind>();
}
template <NumberKind kind>
void irfftn(const Queue& /*queue*/, const Expression<kind>& /*in*/, Index /*last_length*/,
            const Options& /*options*/ = {}) {
    detail::refuse_new_array<kind>();
}
// And this for a spectrum that is real.
template <class T>
requires(!detail::is_complex_number<std::remove_const_t<T>>) void irfftn(const Queue& /*queue*/, const Array<T>& /*in*/,
                                                                         Index /*last_length*/,
                                                                         const Options& /*options*/ = {}) {
    static_assert(sizeof(T) == 0, "fft::irfftn takes a complex array: for a real one, pass the output as well");
}
/// \endcond

/// The state of the process's cache of plans for one-shot calls.
struct PlanCacheStats {
    std::size_t plans;     ///< Held now.
    std::size_t capacity;  ///< The most that it holds. The least recently used plan goes first.
    std::size_t hits;      ///< Calls that found their plan, since it was last cleared.
    std::size_t misses;    ///< Calls that did not.
};

/// Inspects the cache. It holds no array, no pool and no scratch.
PlanCacheStats plan_cache_stats();

/// Sets PlanCacheStats::capacity, which starts at 64. Zero keeps no plan.
void set_plan_cache_capacity(std::size_t plans);

/// Empties the cache, and lets go of the engines' plans that no live Plan uses. Safe while work is in flight.
void clear_plan_cache();

}  // namespace lamina::fft
