// Overlap as a bounded search for whole numbers x with low <= sum of stride * x <= high.
#include "core/layout/overlap.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/layout/extent.hpp"
#include "core/support/arithmetic.hpp"

namespace lamina::detail {
namespace {

// Views made by slicing take a few steps for each axis. This many cost about a millisecond.
constexpr Index search_budget = 1 << 16;

class StrideSearch {
public:
    // Allows any multiple of the stride from 0 to `most` times.
    void add(Index stride, Index most) {
        if (stride != 0 && most > 0) terms_[count_++] = {std::abs(stride), most};
    }

    void add_axes(const Layout& layout) {
        for (Index axis = 0; axis < rank_of(layout); ++axis) add(layout.strides[axis], layout.shape[axis] - 1);
    }

    // True also if the budget runs out.
    bool may_reach(Index low, Index high) {
        merge_terms();
        Index reach = 0;
        Index divisor = 0;
        for (Term& term : std::span(terms_).first(count_)) {
            term.smaller_reach = reach;
            reach += term.stride * term.most;
            term.divisor = divisor = std::gcd(divisor, term.stride);
        }
        return search(count_, std::max<Index>(low, 0), std::min(high, reach));
    }

private:
    struct Term {
        Index stride;
        Index most;
        Index smaller_reach = 0;  // the largest sum of the terms before it
        Index divisor = 0;        // of its stride and theirs
    };

    // Sorts by rising stride, and folds a term into the one before it where together they leave no gaps.
    void merge_terms() {
        std::ranges::sort(std::span(terms_).first(count_), {}, &Term::stride);
        std::size_t kept = 0;
        for (const Term term : std::span(terms_).first(count_)) {
            Term* last = kept > 0 ? &terms_[kept - 1] : nullptr;
            if (last != nullptr && term.stride % last->stride == 0 && term.stride / last->stride <= last->most + 1) {
                last->most += term.most * (term.stride / last->stride);
            } else {
                terms_[kept++] = term;
            }
        }
        count_ = kept;
    }

    // Over the first `count` terms, largest first, with 0 <= low.
    bool search(std::size_t count, Index low, Index high) {
        if (low > high) return false;
        if (low == 0 || --budget_ < 0) return true;
        if (count == 0) return false;
        const Term& term = terms_[count - 1];
        if (round_up(low, term.divisor) > high) return false;

        const Index last = std::min(term.most, high / term.stride);
        for (Index x = divide_up(std::max<Index>(low - term.smaller_reach, 0), term.stride); x <= last; ++x) {
            const Index taken = x * term.stride;
            if (search(count - 1, std::max<Index>(low - taken, 0), high - taken)) return true;
        }
        return false;
    }

    std::array<Term, 2 * Dims::capacity> terms_;
    std::size_t count_ = 0;
    Index budget_ = search_budget;
};

// The common case: each axis steps over all that the smaller ones span.
bool axes_nest(const Layout& layout) {
    for (Index axis = 0; axis < rank_of(layout); ++axis) {
        if (layout.shape[axis] == 1) continue;
        const Index stride = std::abs(layout.strides[axis]);
        Index inner_span = layout.element_size;
        for (Index other = 0; other < rank_of(layout); ++other) {
            if (other == axis || layout.shape[other] == 1) continue;
            const Index other_stride = std::abs(layout.strides[other]);
            if (other_stride <= stride) inner_span += other_stride * (layout.shape[other] - 1);
        }
        if (stride < inner_span) return false;
    }
    return true;
}

}  // namespace

bool may_overlap(const Layout& first, const Layout& second) {
    const ByteSpan a = byte_span(first);
    const ByteSpan b = byte_span(second);
    if (a.size() == 0 || b.size() == 0 || a.end <= b.begin || b.end <= a.begin) return false;

    // Step up from the lowest byte of one and down from the highest of the other. They share a byte if the steps,
    // plus a few bytes within each element, cover the distance exactly.
    StrideSearch search;
    search.add_axes(first);
    search.add_axes(second);
    const Index distance = b.end - 1 - a.begin;
    return search.may_reach(distance - (first.element_size - 1) - (second.element_size - 1), distance);
}

bool may_overlap_itself(const Layout& layout) {
    if (element_count(layout.shape) <= 1 || axes_nest(layout)) return false;

    // Two elements differ first on some axis, by one step or more. On later axes they differ by any number of steps
    // either way, which `shift` moves to a range that starts at zero.
    for (Index lead = 0; lead < rank_of(layout); ++lead) {
        if (layout.shape[lead] == 1) continue;
        StrideSearch search;
        search.add(layout.strides[lead], layout.shape[lead] - 2);
        Index shift = -std::abs(layout.strides[lead]);
        for (Index axis = lead + 1; axis < rank_of(layout); ++axis) {
            search.add(layout.strides[axis], 2 * (layout.shape[axis] - 1));
            shift += std::abs(layout.strides[axis] * (layout.shape[axis] - 1));
        }
        if (search.may_reach(shift - (layout.element_size - 1), shift + (layout.element_size - 1))) return true;
    }
    return false;
}

}  // namespace lamina::detail
