// The names and sizes of types, and the few ways in which the binding derives one view from another.
#include "python/binding/view.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace lamina::python {
namespace {

// In the order of Type.
constexpr std::array<std::string_view, 16> type_names{
    "bool",   "int8",    "uint8",    "int16",   "uint16",  "int32",     "uint32",    "int64",
    "uint64", "float16", "bfloat16", "float32", "float64", "complex32", "complex64", "complex128"};

}  // namespace

Type type_named(std::string_view name) {
    const auto* found = std::ranges::find(type_names, name);
    if (found == type_names.end()) throw Unsupported("lamina has no type " + std::string(name));
    return static_cast<Type>(found - type_names.begin());
}

std::string_view name_of(Type type) { return type_names[static_cast<std::size_t>(type)]; }

Index size_of(Type type) {
    return with_type(type, []<class T>() { return Index{sizeof(T)}; });
}

View allocate(const Pool& pool, const Shape& shape, Type type) {
    return with_type(type, [&]<class T>() { return View::of(Array<T>(pool, shape), type); });
}

View cropped(View view, const Shape& limits) {
    for (Index axis = 0; axis < std::ssize(limits); ++axis) view.shape[axis] = std::min(view.shape[axis], limits[axis]);
    return view;
}

View part_of(View view, int part) {
    view.type = view.type == Type::c128 ? Type::f64 : view.type == Type::c64 ? Type::f32 : Type::f16;
    if (view.buffer.size() > 0) view.offset += part * size_of(view.type);
    return view;
}

Reach reach_of(const Shape& shape, const Strides& strides, Type type) {
    if (strides.size() != shape.size()) throw InvalidArgument("the array has not one stride for each axis");
    if (std::ranges::any_of(shape, [](Index extent) { return extent <= 0; })) return {};
    Index lowest = 0;
    Index highest = size_of(type);
    Index bytes = highest;
    for (Index axis = 0; axis < std::ssize(shape); ++axis) {
        Index length = 0;
        Index& end = strides[axis] < 0 ? lowest : highest;
        if (__builtin_mul_overflow(shape[axis] - 1, strides[axis], &length) ||
            __builtin_add_overflow(end, length, &end) || __builtin_sub_overflow(highest, lowest, &bytes)) {
            throw InvalidArgument("the array's shape and strides reach further than any memory");
        }
    }
    return {static_cast<std::size_t>(-lowest), static_cast<std::size_t>(bytes)};
}

}  // namespace lamina::python
