// Tiles must cover a pass exactly, and keep to the bounds that the kernels and the accuracy of sums rely on.
#include "core/elementwise/host_walker.hpp"

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/guarded.hpp"

namespace lamina::detail {
namespace {

using Visits = std::vector<std::pair<Index, Index>>;  // the offsets of an element in the output and in the input

Visits visits_of(const Tiling& tiling) {
    Shape shape{tiling.x.length, tiling.y.length};
    std::array<Strides, 2> strides;
    for (std::size_t operand = 0; operand < 2; ++operand) {
        strides[operand] = {tiling.x.strides[operand], tiling.y.strides[operand]};
        for (const Axis& axis : tiling.outer) strides[operand].push_back(axis.strides[operand]);
    }
    for (const Axis& axis : tiling.outer) shape.push_back(axis.length);
    const auto outputs = test::element_offsets(shape, strides[0], tiling.shifts[0]);
    const auto inputs = test::element_offsets(shape, strides[1], tiling.shifts[1]);
    Visits visits;
    for (std::size_t index = 0; index < outputs.size(); ++index) visits.emplace_back(outputs[index], inputs[index]);
    std::sort(visits.begin(), visits.end());
    return visits;
}

Tiling assignment_tiling(std::span<const Layout> operands, Processor processor) {
    return map_tiling(simplified(nest_of(operands)), processor);
}

Layout floats(const Shape& shape) { return packed_layout(shape, sizeof(float)); }

ReductionPass first_pass(const Shape& shape, const Shape& kept, Processor processor) {
    return reduction_pass(std::array{broadcast(floats(kept), shape), floats(shape)}, processor, 4);
}

}  // namespace

TEST_CASE("the loops of a tiling pair the same elements as the layouts do") {
    const Processor processor = GENERATE(Processor::cpu, Processor::gpu);
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        std::array<Layout, 2> operands;
        for (int axis = 0; axis < round % 5; ++axis) {
            const Index length = std::array{1, 2, 3, 13}[random() % 4];
            for (Layout& layout : operands) {
                layout.shape.push_back(length);
                layout.strides.push_back(std::array{-26, -1, 1, 2, 3, 13, 39}[random() % 7]);
            }
        }
        const auto outputs = test::element_offsets(operands[0].shape, operands[0].strides, 0);
        const auto inputs = test::element_offsets(operands[1].shape, operands[1].strides, 0);
        Visits want;
        for (std::size_t index = 0; index < outputs.size(); ++index) want.emplace_back(outputs[index], inputs[index]);
        std::sort(want.begin(), want.end());
        INFO(operands[0].shape << operands[0].strides << operands[1].strides);
        REQUIRE((visits_of(assignment_tiling(operands, processor)) == want));
    }
}

TEST_CASE("the host's walker visits every element once, on any number of threads") {
    const int workers = GENERATE(1, 2, 7);
    const std::array operands{floats({3, 2, 150, 140}), transposed(floats({2, 3, 140, 150}), {1, 0, 3, 2})};
    Tiling tiling = assignment_tiling(operands, Processor::cpu);
    tiling.y_span = 11;
    std::vector<Visits> by_worker(workers);
    for_each_tile(tiling, {}, workers, [&](const HostTile& tile) {
        for (Index y = 0; y < tile.rows; ++y) {
            for (Index x = 0; x < tile.columns; ++x) {
                by_worker[tile.worker].emplace_back(tile.offset(0, y) + x * tiling.x.strides[0],
                                                    tile.offset(1, y) + x * tiling.x.strides[1]);
            }
        }
    });
    Visits visits;
    for (const Visits& share : by_worker) {
        CHECK_FALSE(share.empty());
        visits.insert(visits.end(), share.begin(), share.end());
    }
    std::sort(visits.begin(), visits.end());
    CHECK((visits == visits_of(tiling)));
}

TEST_CASE("packed operands make one loop, whichever way they are walked") {
    const Layout backwards = sliced(sliced(transposed(floats({5, 7}), {}), 0, {{}, {}, -1}), 1, {{}, {}, -1});
    const Tiling tiling = assignment_tiling(std::array{backwards, backwards}, Processor::gpu);
    CHECK(tiling.x.length == 35);
    CHECK(tiling.x.strides == std::vector<Index>{4, 4});
}

TEST_CASE("a GPU's threads lie along the output's memory, and a CPU's vectors along an axis that fills them") {
    const std::array operands{floats({1000, 3}), broadcast(floats({3}), {1000, 3})};
    const Tiling gpu = assignment_tiling(operands, Processor::gpu);
    CHECK(gpu.x.length == 3);
    CHECK(gpu.x_lanes * gpu.y_lanes == block_threads);
    CHECK(assignment_tiling(operands, Processor::cpu).x.length == 1000);
}

TEST_CASE("a CPU reduces short rows side by side, in one pass and in tiles that stay in cache") {
    for (const Index length : {2, 12, 22, 64}) {
        const ReductionPass pass = first_pass({100'000, length}, {100'000, 1}, Processor::cpu);
        CHECK_FALSE(pass.tiling.reduces_x);
        CHECK(pass.partial_shape.empty());
        CHECK(pass.tiling.x_span * length * sizeof(float) <= 16384);
    }
    CHECK(first_pass({100'000, 512}, {100'000, 1}, Processor::cpu).tiling.reduces_x);
    CHECK(first_pass({3, 64}, {3, 1}, Processor::cpu).tiling.reduces_x);
}

TEST_CASE("no accumulator takes more than max_terms in a row, and every pass leaves less to do") {
    const Processor processor = GENERATE(Processor::cpu, Processor::gpu);
    const auto shapes = GENERATE(
        std::pair<Shape, Shape>{{100'000'000}, {1}}, std::pair<Shape, Shape>{{Index{1} << 40}, {1}},
        std::pair<Shape, Shape>{{10'000'000, 40}, {1, 40}}, std::pair<Shape, Shape>{{10'000'000, 3}, {10'000'000, 1}},
        std::pair<Shape, Shape>{{500, 500, 500}, {1, 500, 1}});
    INFO(shapes.first << " into " << shapes.second);
    Index left = element_count(shapes.first);
    for (ReductionPass pass = first_pass(shapes.first, shapes.second, processor);;) {
        const Tiling& tiling = pass.tiling;
        CHECK(tiling.group * divide_up(tiling.x_span, tiling.x_lanes * tiling.group) *
                  divide_up(tiling.y_span, tiling.y_lanes) <=
              max_terms);
        CHECK(tiling.x_lanes * tiling.y_lanes <= (processor == Processor::gpu ? block_threads : max_accumulators));
        CHECK((tiling.reduces_x || tiling.x_span <= tiling.x_lanes));
        if (pass.partial_shape.empty()) break;
        REQUIRE(element_count(pass.partial_shape) <= left / 2);
        left = element_count(pass.partial_shape);
        pass = reduction_pass(std::array{pass.next_output, floats(pass.partial_shape)}, processor);
    }
}

}  // namespace lamina::detail
