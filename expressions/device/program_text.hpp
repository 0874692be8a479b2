// A program as kernel text for one element, for a kernel that finds its elements in its own way.
#pragma once

#include <string>
#include <vector>

#include "expressions/ir/program.hpp"

namespace lamina::detail::expressions {

// Defines the functions that the program calls, and the macros Result, CONSTANT_MEMBERS, BEGIN_ROW and COMPUTE_ELEMENT
// that map.cl describes. Elements are reached through MEMBER, positions through MEMBER_OFFSET, and tables and the
// report through ORIGIN; tile.cl has all three. A source may hold the text of several programs, if it undefines those
// four macros in between.
std::string element_macros(const Program& program);

// The bytes of CONSTANT_MEMBERS: a word for each of the program's scalars.
std::vector<Index> scalar_words(const Program& program);

}  // namespace lamina::detail::expressions
