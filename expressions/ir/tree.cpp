// Building the nodes of an expression, and finding its shape.
#include "expressions/ir/tree.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "core/support/message.hpp"

namespace lamina::detail {
namespace {

using expressions::Lane;
using expressions::traits_of;

// Trees are walked and destroyed by recursion, so their depth must fit a thread's stack.
constexpr int max_depth = 500;

Node with_arguments(Node node, std::initializer_list<SharedNode> arguments) {
    std::copy(arguments.begin(), arguments.end(), node.arguments.begin());
    for (const SharedNode& argument : arguments) {
        if (!argument) refuse_empty_handle("expression", "Expression");
        node.depth = std::max(node.depth, argument->depth + 1);
        node.has_array = node.has_array || argument->has_array;
    }
    if (node.depth > max_depth) {
        fail<Unsupported>("expression", "it is nested more than ", max_depth, " deep; assign a part of it to an Array");
    }
    return node;
}

SharedNode shared(Node node) { return std::make_shared<const Node>(std::move(node)); }

template <class What>
Node node_of_type(What what, NumberType type) {
    return {std::move(what), traits_of(type).domain, traits_of(type).lane, {}, traits_of(type).is_signed};
}

Lane widest_lane(const Node& node) {
    Lane lane = Lane::i32;
    for (const SharedNode& argument : node.arguments) {
        if (argument) lane = std::max(lane, argument->lane);
    }
    return lane;
}

bool has_negative_argument(const Node& node) {
    return std::ranges::any_of(node.arguments,
                               [](const SharedNode& argument) { return argument && argument->may_be_negative; });
}

Shape broadcast_shapes(std::string_view operation, const Shape& first, const Shape& second) {
    Shape result = first.size() >= second.size() ? first : second;
    for (Index axis = -1; axis >= -static_cast<Index>(std::min(first.size(), second.size())); --axis) {
        if (first[axis] != second[axis] && first[axis] != 1 && second[axis] != 1) {
            fail<InvalidArgument>(operation, "the shapes ", first, " and ", second, " do not broadcast together");
        }
        result[axis] = first[axis] == 1 ? second[axis] : first[axis];
    }
    return result;
}

struct ShapeFinder {
    std::string_view operation;
    Shape shape = {};
    std::set<const Node*> seen = {};  // so that shared subtrees are walked once

    void visit(const SharedNode& node) {
        if (const auto* array = std::get_if<TypedView>(&node->what)) {
            if (!array->view.buffer) refuse_empty_handle(operation, "Array");
            shape = broadcast_shapes(operation, shape, array->view.layout.shape);
        } else if (node.use_count() == 1 || seen.insert(node.get()).second) {
            for (const SharedNode& argument : node->arguments) {
                if (argument) visit(argument);
            }
        }
    }
};

}  // namespace

SharedNode array_node(const View& view, NumberType type) {
    Node node = node_of_type(TypedView{view, type}, type);
    node.has_array = true;
    return shared(std::move(node));
}

SharedNode integer_node(std::uint64_t bits, NumberType type) {
    const bool has_top_bit = bits > std::numeric_limits<std::int64_t>::max();
    // A std::size_t is signed here if it can be, so that it does not make negative elements huge.
    Node node = node_of_type(Node::Integer{bits}, type == NumberType::u64 && !has_top_bit ? NumberType::i64 : type);
    node.may_be_negative = node.may_be_negative && has_top_bit;
    return shared(std::move(node));
}

SharedNode real_node(double value) { return shared({Node::Floating{value}, NumberKind::real, Lane::i32}); }

SharedNode complex_node(std::complex<double> value) {
    return shared({Node::Floating{value}, NumberKind::complex, Lane::i32});
}

SharedNode cast_node(SharedNode argument, NumberType type) {
    return shared(with_arguments(node_of_type(Node::Cast{type}, type), {std::move(argument)}));
}

SharedNode operation_node(Operation operation, NumberKind result, std::initializer_list<SharedNode> arguments) {
    Node node = with_arguments({operation, result, Lane::i32}, arguments);
    if (result != NumberKind::boolean) {
        // A maximum is no less than its unsigned side, so it stays unsigned.
        node.lane = operation == Operation::maximum ? widest_lane(node) : expressions::common_lane(node);
        const bool subtracts = operation == Operation::subtract || operation == Operation::negate;
        node.may_be_negative = node.lane != Lane::u64 && (subtracts || has_negative_argument(node));
    }
    return shared(std::move(node));
}

Lane expressions::common_lane(const Node& operation) {
    const Lane lane = widest_lane(operation);
    return lane == Lane::u64 && has_negative_argument(operation) ? Lane::i64 : lane;
}

Shape shape_of(const SharedNode& expression) { return expressions::checked_shape("Expression::shape", expression); }

Shape expressions::checked_shape(std::string_view operation, const SharedNode& expression) {
    if (!expression) refuse_empty_handle(operation, "Expression");
    ShapeFinder finder{operation};
    finder.visit(expression);
    return finder.shape;
}

}  // namespace lamina::detail
