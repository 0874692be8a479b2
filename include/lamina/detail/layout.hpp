// Where the elements of a view lie, and the pure functions that make one layout from another.
#pragma once

#include <span>
#include <variant>

#include <lamina/dims.hpp>

namespace lamina::detail {

struct ElementType {
    Index size;
    Index alignment;
};

template <class T>
inline constexpr ElementType element_type{sizeof(T), alignof(T)};

// Makes the class that holds it copy member by member. g++ would copy a whole Layout with a string instruction, which
// on AMD processors takes 25 ns, five times as long.
struct CopiedByMember {
    CopiedByMember() = default;
    CopiedByMember(const CopiedByMember& /*other*/) noexcept {}                            // NOLINT(modernize-*)
    CopiedByMember& operator=(const CopiedByMember& /*other*/) noexcept { return *this; }  // NOLINT(modernize-*)

    bool operator==(const CopiedByMember&) const = default;
};

struct Layout {
    Shape shape;
    Strides strides;
    Index offset = 0;  // of element (0, ..., 0), in bytes
    Index element_size = 1;
    [[no_unique_address]] CopiedByMember by_member = {};

    bool operator==(const Layout&) const = default;
};

using Subscript = std::variant<Index, Range>;

inline Subscript subscript(Range range) { return range; }
inline Subscript subscript(Dims::Extent index) { return index.value; }

Index element_count(const Shape& shape);
bool is_contiguous(const Layout& layout);

// Each of these throws InvalidArgument, in the name of the Array member that it serves.

// C order. Refuses a negative extent, and a size in bytes that overflows.
Layout packed_layout(const Shape& shape, Index element_size);
Layout subscripted(const Layout& layout, std::span<const Subscript> subscripts);
Layout sliced(const Layout& layout, Index axis, Range range);
Layout transposed(const Layout& layout, const Axes& axes);
Layout reshaped(const Layout& layout, const Shape& shape);
Layout broadcast(const Layout& layout, const Shape& shape);
Layout windowed(const Layout& layout, Index axis, Index length, Index hop);
Layout reinterpreted(const Layout& layout, Index element_size);
// `member` is the layout of one member within a record.
Layout field_of(const Layout& layout, const Layout& member);

}  // namespace lamina::detail
