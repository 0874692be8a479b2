// The header of a .npy file: a magic string, a version, a length, and a Python dictionary that describes the array.
#pragma once

#include <istream>
#include <string>
#include <string_view>

#include "expressions/ir/numbers.hpp"

namespace lamina::detail::io {

struct NpyHeader {
    NumberType type = NumberType::boolean;
    bool is_long_double = false;  // the parts are `long double`, and `type` is the one of double precision
    bool is_swapped = false;      // the byte order is not this machine's
    bool is_fortran_order = false;
    Shape shape;

    Index part_bytes() const {
        return is_long_double ? Index{sizeof(long double)} : expressions::traits_of(type).part_size;
    }
    Index element_bytes() const { return part_bytes() * expressions::traits_of(type).parts; }
};

// Leaves the file at its first element, and has checked that `file_bytes` hold them all. Errors begin with `context`.
NpyHeader read_npy_header(std::string_view context, std::istream& file, Index file_bytes);

// All that comes before the elements, for a type that NumPy has, in C order and this machine's byte order.
std::string npy_header_text(NumberType type, const Shape& shape);

}  // namespace lamina::detail::io
