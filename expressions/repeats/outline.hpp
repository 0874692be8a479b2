// A small formula as a flat list, by which a repeated one is recognised.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "expressions/ir/tree.hpp"

namespace lamina::detail::expressions {

// The nodes breadth first, a shared one as often as it is mentioned. Two formulas with equal signatures differ at most
// in their arrays, their numbers, and which of those are shared.
class Outline {
public:
    // Empty if the formula is too long, or has an index to check.
    explicit Outline(const Node& root) {
        nodes_[0] = &root;
        std::size_t count = 1;
        for (std::size_t at = 0; at < count; ++at) {
            const Node& node = *nodes_[at];
            if (std::holds_alternative<Node::Take>(node.what) || std::holds_alternative<Node::Target>(node.what))
                return;
            signatures_[at] = signature_of(node);
            hash_ = hash_ * 31 + signatures_[at];
            for (const SharedNode& argument : node.arguments) {
                if (!argument) break;
                if (count == most_nodes) return;
                nodes_[count++] = argument.get();
            }
        }
        size_ = count;
    }

    bool empty() const { return size_ == 0; }
    std::span<const Node* const> nodes() const { return {nodes_.data(), size_}; }
    std::span<const std::uint64_t> signatures() const { return {signatures_.data(), size_}; }
    std::uint64_t hash() const { return hash_; }

private:
    static constexpr std::size_t most_nodes = 128;

    static std::uint64_t signature_of(const Node& node) {
        std::uint64_t signature = 0;
        const auto append = [&](auto field) { signature = signature << 8 | static_cast<std::uint8_t>(field); };
        if (const auto* array = std::get_if<TypedView>(&node.what)) append(array->type);
        if (const auto* operation = std::get_if<Operation>(&node.what)) append(*operation);
        if (const auto* cast = std::get_if<Node::Cast>(&node.what)) append(cast->type);
        append(node.what.index());
        append(node.domain);
        append(node.lane);
        append(node.may_be_negative);
        append(node.is_wide);
        return signature;
    }

    std::array<const Node*, most_nodes> nodes_;
    std::array<std::uint64_t, most_nodes> signatures_;
    std::size_t size_ = 0;
    std::uint64_t hash_ = 0;
};

}  // namespace lamina::detail::expressions
