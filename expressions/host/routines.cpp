// The host's loops, compiled once for each instruction set and chosen at run time, so that their speed owes nothing
// to the flags of the user's program.
#include "expressions/host/routines.hpp"

#include <algorithm>
#include <utility>

#include "core/support/arithmetic.hpp"
#include "core/support/once.hpp"
#include "core/support/simd_targets.hpp"
#include "expressions/host/scalar_primitives.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expressions/host/routines.cpp"
#include <hwy/foreach_target.h>

#include "expressions/host/float16-inl.hpp"
#include "expressions/host/functions-inl.hpp"
#include "expressions/host/indexing-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::detail::expressions::HWY_NAMESPACE {
namespace {

using scalar_primitives::Formula;

template <class T>
struct Column {
    const T* data;
    Index mask;
};

template <class Function, class Result, class... Argument>
HWY_INLINE void compute_groups(Result* results, Index count, Column<Argument>... columns) {
    for (Index start = 0; start < count; start += group_length) {
#pragma omp simd
        for (Index index = 0; index < group_length; ++index) {
            results[start + index] = Function::of((columns.data + (start & columns.mask))[index]...);
        }
    }
}

template <class Function, class Signature = decltype(Function::of)>
struct Elementwise;

template <class Function, class Result, class... Argument>
struct Elementwise<Function, Result(Argument...)> {
    template <std::size_t... position>
    static HWY_INLINE void unpack(const Strip* strips, const Wiring& wiring, Index count,
                                  std::index_sequence<position...>) {
        compute_groups<Function>(
            reinterpret_cast<Result*>(strips[wiring.result].data), count,
            Column<Argument>{reinterpret_cast<const Argument*>(strips[wiring.arguments[position]].data),
                             strips[wiring.arguments[position]].mask}...);
    }

    static void run(const Strip* strips, const Wiring& wiring, Index count) {
        unpack(strips, wiring, count, std::index_sequence_for<Argument...>{});
    }
};

// Elements of `parts` times `Stored` in memory, and a strip of `T` for each part.
template <class Stored, class T, int parts>
struct Transfers {
    // A step that is known to the compiler lets it use whole vectors.
    template <Index step>
    using Fixed = std::integral_constant<Index, step>;
    static constexpr Index element_size = parts * sizeof(Stored);

    template <class Step>
    static HWY_INLINE void read(const Stored* source, Step step, T* first, T* last, Index count) {
#pragma omp simd
        for (Index index = 0; index < count; ++index) {
            first[index] = source[index * step];  // NOLINT(bugprone-signed-char-misuse): these are numbers
            if constexpr (parts == 2) last[index] = source[index * step + 1];
        }
    }

    template <class Step>
    static HWY_INLINE void write(Stored* target, Step step, const T* first, const T* last, Index count) {
#pragma omp simd
        for (Index index = 0; index < count; ++index) {
            target[index * step] = static_cast<Stored>(first[index]);
            if constexpr (parts == 2) target[index * step + 1] = last[index];
        }
    }

    // Copies of a real element keep the padding away from slow paths and from undefined conversions.
    static HWY_INLINE void pad(T* strip, T value, Index count) {
        T* group = strip + (count & -group_length);
#pragma omp simd
        for (Index index = 0; index < group_length; ++index) group[index] = value;
    }

    static void load(const std::byte* bytes, Index stride, const Strip* strips, Index count) {
        const auto* source = reinterpret_cast<const Stored*>(bytes);
        T* first = reinterpret_cast<T*>(strips[0].data);
        T* last = reinterpret_cast<T*>(strips[parts - 1].data);
        if (count % group_length != 0) {
            pad(first, source[0], count);
            if constexpr (parts == 2) pad(last, source[1], count);
        }
        if (stride == element_size) return read(source, Fixed<parts>{}, first, last, count);
        if constexpr (std::is_floating_point_v<T>) {
            if (stride == -element_size) return read(source, Fixed<-parts>{}, first, last, count);
        }
        read(source, stride / Index{sizeof(Stored)}, first, last, count);
    }

    static void store(std::byte* bytes, Index stride, const Strip* strips, Index count) {
        auto* target = reinterpret_cast<Stored*>(bytes);
        const T* first = reinterpret_cast<const T*>(strips[0].data);
        const T* last = reinterpret_cast<const T*>(strips[parts - 1].data);
        if (stride == element_size) return write(target, Fixed<parts>{}, first, last, count);
        write(target, stride / Index{sizeof(Stored)}, first, last, count);
    }
};

template <class T, Primitive combiner>
struct Combining {
    static void accumulate(std::byte* accumulator_bytes, const std::byte* value_bytes, Index count) {
        T* accumulators = reinterpret_cast<T*>(accumulator_bytes);
        const T* values = reinterpret_cast<const T*>(value_bytes);
#pragma omp simd
        for (Index index = 0; index < count; ++index) {
            accumulators[index] = Formula<combiner, T>::of(accumulators[index], values[index]);
        }
    }

    static void fold(std::byte* accumulators, Index count) {
        for (Index half = count / 2; half > 0; half /= 2)
            accumulate(accumulators, accumulators + half * sizeof(T), half);
    }

    static constexpr Reducer reducer() { return {accumulate, fold}; }
};

template <class T, Primitive primitive>
constexpr Arithmetic arithmetic_for() {
    if constexpr (Formula<primitive, T>::exists) {
        return Elementwise<Formula<primitive, T>>::run;
    } else {
        return nullptr;
    }
}

template <class T, std::size_t... primitive>
void enter_lane(Routines& table, std::index_sequence<primitive...>) {
    constexpr auto lane = static_cast<std::size_t>(lane_of(T{}));
    ((table.arithmetic[primitive][lane] = arithmetic_for<T, static_cast<Primitive>(primitive)>()), ...);
    table.reducers[static_cast<std::size_t>(Reduction::sum)][lane] = Combining<T, Primitive::add>::reducer();
    table.reducers[static_cast<std::size_t>(Reduction::min)][lane] = Combining<T, Primitive::minimum>::reducer();
    table.reducers[static_cast<std::size_t>(Reduction::max)][lane] = Combining<T, Primitive::maximum>::reducer();
}

template <class... T>
void enter_lanes(Routines& table) {
    (enter_lane<T>(table, std::make_index_sequence<primitive_count>{}), ...);
}

template <class Number, class Stored = Number>
void enter_type(Routines& table) {
    constexpr NumberType type = number_type<Number>();
    using T = std::variant_alternative_t<static_cast<std::size_t>(traits_of(type).lane), Word>;
    table.loads[static_cast<std::size_t>(type)] = Transfers<Stored, T, traits_of(type).parts>::load;
    table.stores[static_cast<std::size_t>(type)] = Transfers<Stored, T, traits_of(type).parts>::store;
    table.gathers[static_cast<std::size_t>(type)] = gather<Stored, T>;
}

template <class... Number>
void enter_types(Routines& table) {
    (enter_type<Number>(table), ...);
}

Routines make_routines() {
    Routines table;
    enter_lanes<std::int32_t, std::int64_t, std::uint64_t, float, double>(table);
    enter_types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t,
                std::uint64_t, float, double, float16, bfloat16>(table);
    enter_type<complex32, float16>(table);
    enter_float16_instructions(table);
    enter_type<bool, std::uint8_t>(table);
    enter_type<std::complex<float>, float>(table);
    enter_type<std::complex<double>, double>(table);
    enter_indexing(table);
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128 && HWY_HAVE_FLOAT64
    VectorFunctions<float>::enter_all(table);
    VectorFunctions<double>::enter_all(table);
#endif
    return table;
}

}  // namespace

const Routines* target_routines() {
    return &made_once([] { return make_routines(); });
}

}  // namespace lamina::detail::expressions::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::detail::expressions {

HWY_EXPORT(target_routines);

const Routines& routines() { return *HWY_DYNAMIC_DISPATCH(target_routines)(); }

}  // namespace lamina::detail::expressions
#endif
