// Reshapes, overlap and walks, each against an answer found by listing every byte.
#include <algorithm>
#include <random>
#include <set>

#include "core/layout/extent.hpp"
#include "core/layout/overlap.hpp"
#include "core/transfer/runs.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;
using detail::Layout;

namespace {

class Draws {
public:
    Index between(Index low, Index high) { return low + static_cast<Index>(generator_() % (high - low + 1)); }

    Layout layout() {
        Layout result{{}, {}, between(0, 60), between(1, 4)};
        for (Index axis = between(0, 3); axis > 0; --axis) {
            result.shape.push_back(between(1, 4));
            result.strides.push_back(between(-24, 24));
        }
        return result;
    }

private:
    std::mt19937 generator_{test::randomness().seed};
};

std::vector<Index> offsets_of(const Layout& layout) {
    return test::element_offsets(layout.shape, layout.strides, layout.offset);
}

std::multiset<Index> bytes_of(const Layout& layout) {
    std::multiset<Index> bytes;
    for (const Index offset : offsets_of(layout)) {
        for (Index at = 0; at < layout.element_size; ++at) bytes.insert(offset + at);
    }
    return bytes;
}

// The only strides that could give these offsets that shape, if they do.
bool can_be_viewed_as(const std::vector<Index>& offsets, const Shape& shape) {
    Strides strides = shape;
    std::size_t step = 1;
    for (Index axis = std::ssize(shape) - 1; axis >= 0; step *= shape[axis--]) {
        strides[axis] = shape[axis] > 1 ? offsets[step] - offsets[0] : 0;
    }
    return test::element_offsets(shape, strides, offsets[0]) == offsets;
}

}  // namespace

TEST_CASE("two small layouts overlap exactly when they share a byte") {
    INFO("seed " << test::randomness().seed);
    Draws draws;
    for (int round = 0; round < 5000 * test::randomness().rounds; ++round) {
        const Layout a = draws.layout();
        const Layout b = draws.layout();
        const auto bytes = bytes_of(a);
        const bool shared = std::ranges::any_of(bytes_of(b), [&](Index byte) { return bytes.contains(byte); });
        CAPTURE(a.shape, a.strides, a.offset, a.element_size, b.shape, b.strides, b.offset, b.element_size);
        REQUIRE(detail::may_overlap(a, b) == shared);
        REQUIRE(detail::may_overlap_itself(a) == (std::adjacent_find(bytes.begin(), bytes.end()) != bytes.end()));
    }
}

TEST_CASE("large interleaved views are found disjoint within the budget") {
    const Layout cube = detail::packed_layout({2048, 2048, 2048}, 8);
    for (const Index axis : {0, 1, 2}) {
        const Layout even = detail::sliced(cube, axis, {0, {}, 2});
        CHECK_FALSE(detail::may_overlap(even, detail::sliced(cube, axis, {1, {}, 2})));
        CHECK_FALSE(detail::may_overlap(detail::transposed(even, {}), detail::sliced(cube, axis, {{}, {}, -2})));
        CHECK_FALSE(detail::may_overlap(detail::sliced(cube, axis, {0, 1000}), detail::sliced(cube, axis, {1000, {}})));
        CHECK(detail::may_overlap(even, detail::sliced(cube, axis, {1, {}, 3})));
    }
}

TEST_CASE("a reshape keeps the order of elements, and is refused only where no strides could") {
    const std::vector<Shape> shapes{{24},      {2, 12},   {12, 2},    {4, 6},         {6, 4},
                                    {2, 3, 4}, {4, 3, 2}, {1, 24, 1}, {3, 1, 2, 2, 2}};
    INFO("seed " << test::randomness().seed);
    Draws draws;
    for (int round = 0; round < 200; ++round) {
        Layout layout = detail::packed_layout(shapes[draws.between(0, std::ssize(shapes) - 1)], 4);
        const Index split = draws.between(0, detail::rank_of(layout));
        const Index factor = draws.between(-2, 2);
        for (Index axis = 0; axis < split; ++axis) layout.strides[axis] *= factor;
        if (draws.between(0, 3) == 0) layout = detail::transposed(layout, {});
        for (const Shape& shape : shapes) {
            CAPTURE(layout.shape, layout.strides, shape);
            if (can_be_viewed_as(offsets_of(layout), shape)) {
                REQUIRE(offsets_of(detail::reshaped(layout, shape)) == offsets_of(layout));
            } else {
                REQUIRE_THROWS_AS(detail::reshaped(layout, shape), InvalidArgument);
            }
        }
    }
}

TEST_CASE("a copy has the fewest loops") {
    const auto runs_of = [](const Layout& source, const Layout& target) {
        return detail::runs_of(std::array{target, source});
    };
    const auto is_transposing = [](const detail::Runs& runs) {
        return detail::is_worth_transposing(detail::map_tiling(runs.nest, detail::Processor::gpu), runs.bytes);
    };
    const Layout cube = detail::packed_layout({10, 20, 30}, 4);
    const Layout backwards = detail::sliced(cube, 0, {.step = -1});
    CHECK(runs_of(backwards, backwards).nest.axes.empty());
    CHECK(runs_of(detail::transposed(cube, {}), detail::transposed(cube, {})).bytes == 24000);

    const Layout rows = detail::sliced(cube, 2, {0, 25});
    const detail::Runs pitched = runs_of(rows, detail::packed_layout(rows.shape, 4));
    REQUIRE(pitched.nest.axes.size() == 1);
    CHECK(pitched.nest.axes[0].length == 200);
    CHECK(pitched.nest.axes[0].strides == std::vector<Index>{100, 120});
    CHECK(pitched.bytes == 100);
    CHECK_FALSE(is_transposing(pitched));
    CHECK(is_transposing(runs_of(detail::transposed(cube, {}), detail::packed_layout({30, 20, 10}, 4))));
}
