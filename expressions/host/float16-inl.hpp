// Loads and stores of float16 and complex32 by the processor's own conversions. Included for each instruction set.
#if defined(LAMINA_EXPRESSIONS_FLOAT16_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_EXPRESSIONS_FLOAT16_INL
#undef LAMINA_EXPRESSIONS_FLOAT16_INL
#else
#define LAMINA_EXPRESSIONS_FLOAT16_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "expressions/host/routines.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::expressions::HWY_NAMESPACE {

// Elsewhere Highway may emulate the conversion, and then does not round to nearest.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_F16C)

namespace hn = hwy::HWY_NAMESPACE;

template <int parts>
struct Float16Transfers {
    using Floats = hn::CappedTag<float, group_length>;
    using Words = hn::Rebind<std::uint32_t, Floats>;
    using Halves = hn::Rebind<hwy::float16_t, Floats>;
    using Bits = hn::Rebind<std::uint16_t, Floats>;
    static constexpr Index width = hn::MaxLanes(Floats());
    static constexpr Index element_size = parts * sizeof(float16);

    static HWY_INLINE hn::Vec<Floats> with_one_nan(hn::Vec<Floats> values) {
        return hn::IfThenElse(hn::IsNaN(values), hn::BitCast(Floats(), hn::Set(Words(), float_nan_bits)), values);
    }
    static HWY_INLINE hn::Vec<Floats> widened(const std::byte* source) {
        const auto bits = hn::LoadU(Bits(), reinterpret_cast<const std::uint16_t*>(source));
        return with_one_nan(hn::PromoteTo(Floats(), hn::BitCast(Halves(), bits)));
    }
    static HWY_INLINE hn::Vec<Bits> narrowed(const float* source) {
        return hn::BitCast(Bits(), hn::DemoteTo(Halves(), with_one_nan(hn::LoadU(Floats(), source))));
    }

    // Each of these two moves one vector of dense elements.
    static HWY_INLINE void read(const std::byte* source, float* first, float* last) {
        const auto lower = widened(source);
        if constexpr (parts == 1) {
            hn::StoreU(lower, Floats(), first);
        } else {
            const auto upper = widened(source + width * sizeof(float16));
            hn::StoreU(hn::ConcatEven(Floats(), upper, lower), Floats(), first);
            hn::StoreU(hn::ConcatOdd(Floats(), upper, lower), Floats(), last);
        }
    }
    static HWY_INLINE void write(std::byte* target, const float* first, const float* last) {
        auto* bits = reinterpret_cast<std::uint16_t*>(target);
        if constexpr (parts == 1) {
            hn::StoreU(narrowed(first), Bits(), bits);
        } else {
            const auto pairs = hn::Or(hn::PromoteTo(Words(), narrowed(first)),
                                      hn::ShiftLeft<16>(hn::PromoteTo(Words(), narrowed(last))));
            const hn::Repartition<std::uint16_t, Words> all_bits;
            hn::StoreU(hn::BitCast(all_bits, pairs), all_bits, bits);
        }
    }

    static void load(const std::byte* source, Index stride, const Strip* strips, Index count) {
        auto* first = reinterpret_cast<float*>(strips[0].data);
        auto* last = reinterpret_cast<float*>(strips[parts - 1].data);
        Index start = 0;
        for (; stride == element_size && start + width <= count; start += width) {
            read(source + start * element_size, first + start, last + start);
        }
        // The padding repeats the first element, as that of the other operands does.
        for (; start < count || start % group_length != 0; start += width) {
            HWY_ALIGN std::array<std::byte, width * element_size> dense;
            for (Index index = 0; index < width; ++index) {
                std::memcpy(&dense[index * element_size], source + (start + index < count ? start + index : 0) * stride,
                            element_size);
            }
            read(dense.data(), first + start, last + start);
        }
    }

    static void store(std::byte* target, Index stride, const Strip* strips, Index count) {
        const auto* first = reinterpret_cast<const float*>(strips[0].data);
        const auto* last = reinterpret_cast<const float*>(strips[parts - 1].data);
        Index start = 0;
        for (; start + width <= count; start += width) {
            if (stride == element_size) {
                write(target + start * element_size, first + start, last + start);
                continue;
            }
            HWY_ALIGN std::array<std::byte, width * element_size> dense;
            write(dense.data(), first + start, last + start);
            for (Index index = 0; index < width; ++index) {
                std::memcpy(target + (start + index) * stride, &dense[index * element_size], element_size);
            }
        }
        for (; start < count; ++start) {
            const std::array<float16, 2> element{first[start], last[start]};
            std::memcpy(target + start * stride, element.data(), element_size);
        }
    }

    static void enter(Routines& table) {
        constexpr auto type = static_cast<std::size_t>(parts == 1 ? NumberType::f16 : NumberType::c32);
        table.loads[type] = load;
        table.stores[type] = store;
    }
};

inline void enter_float16_instructions(Routines& table) {
    Float16Transfers<1>::enter(table);
    Float16Transfers<2>::enter(table);
}

#else

inline void enter_float16_instructions(Routines& /*table*/) {}

#endif

}  // namespace lamina::detail::expressions::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
