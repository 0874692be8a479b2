// From the tree of an expression to a program, settling the precision of each step on the way.
#pragma once

#include <vector>

#include "expressions/ir/program.hpp"
#include "expressions/ir/tree.hpp"

namespace lamina::detail::expressions {

struct LoweringOptions {
    // The precision of work that neither an array nor the result settles, such as `integers < 0.5`.
    Lane open_precision = Lane::f64;
    // So many mentions of arrays each get an input of their own; later ones share that of an equal view. A kernel
    // whose source depended on which views are equal would be compiled again when an offset changed.
    std::size_t separate_inputs = 0;
};

struct Lowered {
    Program program;
    std::vector<View> inputs;
};

Lowered lower(const SharedNode& expression, NumberType result_type, const LoweringOptions& options);

}  // namespace lamina::detail::expressions
