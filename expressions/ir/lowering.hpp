// From the tree of an expression to a program, settling the precision of each step on the way.
#pragma once

#include <functional>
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
    // Gives the view to read in place of a table of take(). It is asked now since the program holds a table's strides.
    std::function<View(const View&)> usable_table = {};
};

// The nodes that a program's operands came from. They are valid while the expression lives.
struct Sources {
    struct Number {
        const Node* node;
        int part;
    };

    std::vector<const Node*> inputs;  // the first to mention each; null for a table and for the report
    std::vector<Number> numbers;
};

// The real or the imaginary part of a node that is a number, as a program holds it.
inline Word word_of(const Node& number, int part, Lane lane) {
    if (const auto* integer = std::get_if<Node::Integer>(&number.what)) return word_in(lane, integer->bits);
    const std::complex<double> value = std::get<Node::Floating>(number.what).value;
    return word_in(lane, part == 0 ? value.real() : value.imag());
}

struct Lowered {
    Program program;
    std::vector<View> inputs;  // positions have no buffer, and the report is left empty
    Sources sources = {};
};

// `position`, if any, is an i64 that becomes one more result.
Lowered lower(const SharedNode& expression, NumberType result_type, const LoweringOptions& options,
              const SharedNode& position = nullptr);

}  // namespace lamina::detail::expressions
