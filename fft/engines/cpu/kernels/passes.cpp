// One pass of butterflies over the rows of a panel.
#include <tuple>

#include "core/support/simd_targets.hpp"
#include "fft/engines/cpu/kernels/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "fft/engines/cpu/kernels/passes.cpp"
#include <hwy/foreach_target.h>

#include "fft/engines/cpu/kernels/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::cpu::HWY_NAMESPACE {
namespace {

// Walks over the butterflies of a pass and across the panel. It is one flat loop, since a compiler would lift the
// twiddles out of an inner loop only to spill them, and most panels are a few vectors wide.
template <class Real, bool Twiddled>
class PassCursor {
public:
    using S = Simd<Real>;
    using Vector = typename S::Vector;

    HWY_INLINE PassCursor(const Pass<Real>& pass, Butterflies<const Real> source, Butterflies<Real> target,
                          Stores stores, Index vectors)
        : source_(source),
          target_(target),
          stores_(stores),
          twiddles_(pass.twiddles),
          butterflies_left_(pass.butterflies),
          vectors_(vectors) {}

    LAMINA_INLINE Vector load(Index point) const {
        const Vector value = S::load(source_.data + point * source_.point_stride);
        if constexpr (!Twiddled) return value;
        return point == 0 ? value * S::broadcast(twiddles_[0].real[0]) : S::times(value, twiddles_[point]);
    }

    HWY_INLINE Real* target(Index point) const { return target_.data + point * target_.point_stride; }

    HWY_INLINE void begin_loads() {
        source_.point_stride = opaque(source_.point_stride);
        if constexpr (Twiddled) twiddles_ = opaque(twiddles_);
    }

    template <std::size_t Count>
    LAMINA_INLINE void store(const Vector* values, const std::array<int, Count>& points) {
        if (S::can_stream && stores_ == Stores::streaming) {
            target_.point_stride = opaque(target_.point_stride);
            LAMINA_UNROLL
            for (std::size_t index = 0; index < Count; ++index) S::stream(values[index], target(points[index]));
        } else {
            target_.point_stride = opaque(target_.point_stride);
            LAMINA_UNROLL
            for (std::size_t index = 0; index < Count; ++index) S::store(values[index], target(points[index]));
        }
    }

    // False at the end of the pass.
    HWY_INLINE bool next(Index radix) {
        if (--vectors_left_ > 0) {
            source_.data += S::reals;
            target_.data += S::reals;
            return true;
        }
        if (--butterflies_left_ == 0) return false;
        vectors_left_ = vectors_;
        source_.data += source_.butterfly_stride - (vectors_ - 1) * S::reals;
        target_.data += target_.butterfly_stride - (vectors_ - 1) * S::reals;
        if constexpr (Twiddled) twiddles_ += radix;
        return true;
    }

private:
    Butterflies<const Real> source_;
    Butterflies<Real> target_;
    Stores stores_;
    const Factor<Real>* twiddles_;
    Index butterflies_left_;
    Index vectors_;
    Index vectors_left_ = vectors_;
};

template <class Real, int First, int Second, bool Twiddled>
void fixed_pass(const Pass<Real>& pass, Butterflies<const Real> source, Butterflies<Real> target, Stores stores,
                PanelWork work) {
    const Butterfly butterfly{Interleaved<Real>(pass.sign)};
    PassCursor<Real, Twiddled> cursor(pass, source, target, stores, work.vectors);
    Prefetcher::Progress progress(work.prefetcher);
    do {
        progress.advance(First * Second);
        butterfly.template composite<First, Second>(cursor, cursor);
    } while (cursor.next(First * Second));
}

template <class Real, bool Twiddled>
void odd_pass(const Pass<Real>& pass, Butterflies<const Real> source, Butterflies<Real> target, Stores /*stores*/,
              PanelWork work) {
    using S = Simd<Real>;
    using Vector = typename S::Vector;
    const Butterfly butterfly{Interleaved<Real>(pass.sign)};
    const Index radix = pass.radix;
    const Index half = radix / 2;
    PassCursor<Real, Twiddled> cursor(pass, source, target, Stores::cached, work.vectors);
    Vector sums[largest_odd_radix / 2];
    Vector differences[largest_odd_radix / 2];
    Prefetcher::Progress progress(work.prefetcher);
    do {
        const Vector first = cursor.load(0);
        Vector total = first;
        for (Index input = 0; input < half; ++input) {
            sums[input] = cursor.load(1 + input);
            differences[input] = cursor.load(radix - 1 - input);
            butterfly.two(sums[input], differences[input]);
            total = total + sums[input];
        }
        S::store(total, cursor.target(0));

        const Real* matrix = pass.matrix;
        for (Index output = 1; output <= half; output += odd_radix_block) {
            progress.advance(2 * odd_radix_block);
            Vector cosines[odd_radix_block];
            Vector sines[odd_radix_block];
            LAMINA_UNROLL
            for (int index = 0; index < odd_radix_block; ++index) {
                cosines[index] = first;
                sines[index] = S::broadcast(0);
            }
            for (Index input = 0; input < half; ++input) {
                LAMINA_UNROLL
                for (int index = 0; index < odd_radix_block; ++index, matrix += 2) {
                    cosines[index] = S::multiply_add(sums[input], S::broadcast(matrix[0]), cosines[index]);
                    sines[index] = S::multiply_add(differences[input], S::broadcast(matrix[1]), sines[index]);
                }
            }
            LAMINA_UNROLL
            for (int index = 0; index < odd_radix_block; ++index) {
                if (output + index > half) break;
                butterfly.cross(cosines[index], sines[index], cosines[index], sines[index]);
                S::store(cosines[index], cursor.target(output + index));
                S::store(sines[index], cursor.target(radix - output - index));
            }
        }
    } while (cursor.next(radix));
}

template <class Real, bool Twiddled>
struct Passes {
    using Kernel = PassKernel<Real>;
    template <int First, int Second>
    static constexpr Kernel kernel() {
        return fixed_pass<Real, First, Second, Twiddled>;
    }

    static Kernel find(Index radix) {
        return has_own_kernel(radix) ? find_kernel<Passes>(radix) : odd_pass<Real, Twiddled>;
    }
};

std::tuple<PassKernel<float>, PassKernel<double>> both_passes(Index radix, bool twiddled) {
    if (twiddled) return {Passes<float, true>::find(radix), Passes<double, true>::find(radix)};
    return {Passes<float, false>::find(radix), Passes<double, false>::find(radix)};
}

VectorUnit unit_for(Precision precision) { return precision == Precision::f32 ? this_unit<float> : this_unit<double>; }

}  // namespace
}  // namespace lamina::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::detail::cpu {

HWY_EXPORT(both_passes);
HWY_EXPORT(unit_for);

std::vector<std::int64_t> available_targets() { return hwy::SupportedAndGeneratedTargets(); }

VectorUnit vector_unit(Precision precision) { return HWY_DYNAMIC_DISPATCH(unit_for)(precision); }

template <class Real>
PassKernel<Real> pass_kernel(Index radix, bool twiddled) {
    return std::get<PassKernel<Real>>(HWY_DYNAMIC_DISPATCH(both_passes)(radix, twiddled));
}

template PassKernel<float> pass_kernel<float>(Index, bool);
template PassKernel<double> pass_kernel<double>(Index, bool);

}  // namespace lamina::detail::cpu
#endif
