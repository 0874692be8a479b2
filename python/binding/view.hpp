// An Array whose element type is a value, as it is in Python.
#pragma once

#include <complex>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <lamina/array.hpp>
#include <lamina/expressions/expression.hpp>
#include <lamina/half.hpp>

namespace lamina::python {

enum class Type { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64, c32, c64, c128 };

// Calls `function.template operator()<T>()` with the C++ type that `type` stands for.
template <class Function>
auto with_type(Type type, const Function& function) {
    // clang-format off
    switch (type) {
        case Type::boolean: return function.template operator()<bool>();
        case Type::i8: return function.template operator()<std::int8_t>();
        case Type::u8: return function.template operator()<std::uint8_t>();
        case Type::i16: return function.template operator()<std::int16_t>();
        case Type::u16: return function.template operator()<std::uint16_t>();
        case Type::i32: return function.template operator()<std::int32_t>();
        case Type::u32: return function.template operator()<std::uint32_t>();
        case Type::i64: return function.template operator()<std::int64_t>();
        case Type::u64: return function.template operator()<std::uint64_t>();
        case Type::f16: return function.template operator()<float16>();
        case Type::bf16: return function.template operator()<bfloat16>();
        case Type::f32: return function.template operator()<float>();
        case Type::f64: return function.template operator()<double>();
        case Type::c32: return function.template operator()<complex32>();
        case Type::c64: return function.template operator()<std::complex<float>>();
        case Type::c128: break;
    }
    // clang-format on
    return function.template operator()<std::complex<double>>();
}

// The type of a signal or a spectrum.
template <class T>
inline constexpr Type type_of = std::is_same_v<T, float>                 ? Type::f32
                                : std::is_same_v<T, double>              ? Type::f64
                                : std::is_same_v<T, std::complex<float>> ? Type::c64
                                                                         : Type::c128;

// Types go by NumPy's and PyTorch's names, such as "complex64".
Type type_named(std::string_view name);
std::string_view name_of(Type type);
Index size_of(Type type);
constexpr bool is_complex(Type type) { return type >= Type::c32; }

// The arguments of Array's constructor, which checks them at each use.
struct View {
    Buffer buffer;
    Shape shape;
    Strides strides;
    std::size_t offset = 0;
    Type type = Type::boolean;

    template <class T>
    static View of(const Array<T>& array, Type type) {
        return {array.buffer(), array.shape(), array.strides(), array.offset(), type};
    }

    template <class T>
    Array<T> as() const {
        return {buffer, shape, strides, offset};
    }

    // Whatever its type. A real formula needs a type that is not complex.
    template <NumberKind kind>
    Expression<kind> formula() const {
        return with_type(type, [&]<class T>() -> Expression<kind> {
            if constexpr (std::is_constructible_v<Expression<kind>, Array<const T>>) {
                return as<const T>();
            } else {
                throw InvalidArgument("a real transform needs a real input");
            }
        });
    }
};

// Uninitialised, in C order.
View allocate(const Pool& pool, const Shape& shape, Type type);

// The leading part of each axis that is longer than in `limits`.
View cropped(View view, const Shape& limits);

// The real (0) or the imaginary (1) parts of a complex view.
View part_of(View view, int part);

// The bytes that a strided array covers, about its element (0, ..., 0).
struct Reach {
    std::size_t before = 0;
    std::size_t bytes = 0;
};

// Throws InvalidArgument if the layout is not sound.
Reach reach_of(const Shape& shape, const Strides& strides, Type type);

}  // namespace lamina::python
