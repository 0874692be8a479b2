// Partitions, and each rank's work, for many more ranks and elements than a test could run.
#include <algorithm>

#include "fft/mpi/rank_work.hpp"
#include "tests/support/catch.hpp"

namespace lamina::detail::distributed {
namespace {

using fft::Direction;
using mpi::Decomposition;

constexpr Index gpu_piece_bytes = Index{32} << 20;

struct Job {
    Job(SignalType type, const Shape& shape, Index rank_count, const mpi::Distribution& distribution = {},
        const Axes& axes = {})
        : ranks(rank_count),
          problem(global_problem_of(type, shape, {.axes = axes}, distribution, ranks)),
          partition(partition_of(problem, ranks)) {}

    RankWork work_of(Direction direction, Index rank) const {
        return rank_work_of(problem, partition, direction, rank, gpu_piece_bytes);
    }

    Index ranks;
    GlobalProblem problem;
    Partition partition;
};

// Whether they lie within `whole`, do not meet, and leave none of it out.
bool fill_exactly(std::vector<Box> boxes, const Box& whole) {
    std::erase_if(boxes, [](const Box& box) { return volume(box) == 0; });
    Index covered = 0;
    for (auto box = boxes.begin(); box != boxes.end(); ++box) {
        const auto meets = [&](const Box& other) { return volume(intersection(*box, other)) > 0; };
        if (intersection(*box, whole) != *box || std::any_of(boxes.begin(), box, meets)) return false;
        covered += volume(*box);
    }
    return covered == volume(whole);
}

// `views` has every rank's view of one exchange.
void check_exchange(const std::vector<Exchange>& views) {
    for (const Exchange& own : views) {
        const bool is_inward = own.flow == Flow::inward;
        std::vector<Box> sent;
        std::vector<Box> received;
        bool peers_agree = true;
        Index fullest_round = 0;
        for (Index round = 0; round < own.rounds(); ++round) {
            Index sent_elements = 0;
            Index received_elements = 0;
            for (const Peer& other : own.others) {
                const Exchange& theirs = views[other.rank];
                sent.push_back(own.part(own.self, other, round));
                received.push_back(own.part(other, own.self, round));
                peers_agree &=
                    theirs.rounds() == own.rounds() && theirs.part(own.self, theirs.self, round) == sent.back();
                sent_elements += volume(sent.back());
                received_elements += volume(received.back());
            }
            sent.push_back(own.part(own.self, own.self, round));
            received.push_back(sent.back());
            fullest_round = std::max({fullest_round, sent_elements, received_elements, volume(own.piece(round))});
        }
        CHECK(peers_agree);
        CHECK(fullest_round == own.buffer_elements());
        CHECK(fill_exactly(sent, is_inward ? own.self.outer : own.self.resident));
        CHECK(fill_exactly(received, is_inward ? own.self.resident : own.self.outer));
    }
}

void check_job(const Job& job) {
    INFO(describe(job.problem) << " on " << job.ranks);
    const Box whole =
        Job(job.problem.type, job.problem.signal_shape, 1, {}, job.problem.axes).work_of(Direction::forward, 0).output;
    for (const Stage& stage : job.partition.stages) {
        std::vector<Box> boxes(job.ranks);
        for (Index rank = 0; rank < job.ranks; ++rank) boxes[rank] = job.partition.box(stage, rank);
        CHECK(fill_exactly(boxes, whole));
        for (const Index axis : stage.transformed) CHECK(boxes.back().shape[axis] == whole.shape[axis]);
    }
    for (const auto direction : {Direction::forward, Direction::inverse}) {
        std::vector<Exchange> inward;
        std::vector<Exchange> outward;
        for (Index rank = 0; rank < job.ranks; ++rank) {
            const RankWork work = job.work_of(direction, rank);
            if (work.inward) inward.push_back(*work.inward);
            if (work.outward) outward.push_back(*work.outward);
        }
        REQUIRE(inward.size() + outward.size() == (job.partition.stages.size() - 1) * job.ranks);
        check_exchange(inward);
        check_exchange(outward);
    }
}

TEST_CASE("slabs split the first axis of the signal and the second of the spectrum") {
    const Job job(SignalType::f64, {7, 5, 10}, 3);
    CHECK(signal_box_of(job.problem, job.partition, 0) == Box{{0, 0, 0}, {3, 5, 10}});
    CHECK(signal_box_of(job.problem, job.partition, 2) == Box{{5, 0, 0}, {2, 5, 10}});
    CHECK(job.work_of(Direction::forward, 1).output == Box{{0, 2, 0}, {7, 2, 6}});
    CHECK(job.work_of(Direction::forward, 2).output == Box{{0, 4, 0}, {7, 1, 6}});
}

TEST_CASE("pencils are chosen when there are more ranks than planes, or when asked for") {
    const auto grid = [](const Shape& shape, Index ranks, const mpi::Distribution& distribution = {}) {
        return Job(SignalType::c64, shape, ranks, distribution).partition.grid;
    };
    CHECK(grid({64, 64, 64}, 64) == Grid{64, 1});
    CHECK(grid({64, 64, 64}, 256) == Grid{16, 16});
    CHECK(grid({2, 12, 12}, 6) == Grid{2, 3});
    CHECK(grid({1, 12, 12}, 4) == Grid{1, 4});
    CHECK(grid({2, 12, 12}, 3) == Grid{1, 3});
    CHECK(grid({2, 12}, 4) == Grid{4, 1});
    CHECK(grid({2, 12, 12}, 4, {Decomposition::slabs}) == Grid{4, 1});
    CHECK(grid({64, 64, 64}, 4, {Decomposition::pencils}) == Grid{2, 2});
    CHECK(grid({64, 64, 64}, 6, {.grid = {3, 2}}) == Grid{3, 2});
}

TEST_CASE("there is one exchange for each split axis that is transformed") {
    const auto exchanges = [](Index ranks, const mpi::Distribution& distribution, const Axes& axes) {
        return Job(SignalType::f32, {8, 8, 8}, ranks, distribution, axes).partition.stages.size() - 1;
    };
    CHECK(exchanges(1, {}, {}) == 0);
    CHECK(exchanges(4, {}, {}) == 1);
    CHECK(exchanges(4, {}, {1, 2}) == 0);
    CHECK(exchanges(4, {}, {2, 0}) == 0);
    CHECK(exchanges(4, {Decomposition::pencils}, {}) == 2);
    CHECK(exchanges(4, {Decomposition::pencils}, {1, 2}) == 1);
    CHECK(exchanges(4, {Decomposition::pencils}, {1}) == 0);
}

TEST_CASE("every element is sent once, to the rank that expects it, within the buffers") {
    for (const Index ranks : {2, 5, 6, 12}) {
        for (const auto type : {SignalType::f32, SignalType::c128}) {
            check_job({type, {37, 3}, ranks});
            check_job({type, {3, 7, 11}, ranks});
            check_job({type, {3, 7, 11}, ranks, {Decomposition::slabs}});
            check_job({type, {13, 1, 2}, ranks, {Decomposition::pencils}});
            check_job({type, {3, 5, 4, 7}, ranks, {Decomposition::pencils}, {3, 0, 1}});
            check_job({type, {0, 5, 4}, ranks, {}, {1, 2}});
        }
    }
    check_job({SignalType::f64, {67, 9, 8}, 2, {.piece_bytes = 1}});
}

TEST_CASE("a piece is a sixteenth of a rank's data at most, even with one plane a rank") {
    for (const Index ranks : {64, 512, 2048, 4096}) {
        const Job job(SignalType::f64, {2048, 2048, 2048}, ranks);
        for (const auto direction : {Direction::forward, Direction::inverse}) {
            const RankWork work = job.work_of(direction, ranks - 1);
            const Index own = std::max(volume(work.input), volume(work.output));
            for (const auto& exchange : {work.inward, work.outward}) {
                if (exchange) CHECK(exchange->buffer_elements() * least_pieces <= own);
            }
            for (const PiecewiseTransform& transform : work.transforms) CHECK(transform.splitter.count() >= 8);
        }
    }
}

TEST_CASE("a part of more than 2^31 elements goes as messages whose bytes fit an int") {
    const Job job(SignalType::c64, {8192, 8192, 8192}, 2, {.piece_bytes = SIZE_MAX});
    const Exchange exchange = job.work_of(Direction::forward, 1).inward.value();
    const Box last = exchange.part(exchange.self, exchange.others.front(), exchange.rounds() - 1);
    CHECK(last == Box{{8192 - 256, 0, 0}, {256, 4096, 8192}});
    CHECK(volume(last) == Index{1} << 33);
    CHECK(exchange.longest_message_bytes == Index{1} << 30);
}

TEST_CASE("the manual's table for 2048^3 is what rank 0's work gives") {
    // The grid, then in whole MiB: its spectrum, what it sends, its work array and one buffer.
    const auto row = [](Index ranks, Decomposition decomposition) {
        const Job job(SignalType::f64, {2048, 2048, 2048}, ranks, {decomposition});
        const RankWork work = job.work_of(Direction::inverse, 0);
        Index sent = 0;
        Index buffer = 0;
        for (const auto& exchange : {work.inward, work.outward}) {
            if (!exchange) continue;
            buffer = std::max(buffer, exchange->buffer_elements());
            for (Index round = 0; round < exchange->rounds(); ++round) {
                for (const Peer& other : exchange->others) sent += volume(exchange->part(exchange->self, other, round));
            }
        }
        const auto mebibytes = [](Index elements) { return (elements * 16 + (1 << 19)) >> 20; };
        const Grid grid = job.partition.grid;
        return std::vector{
            grid[0],          grid[1], mebibytes(volume(work.input)), mebibytes(sent), mebibytes(volume(work.resident)),
            mebibytes(buffer)};
    };
    using Row = std::vector<Index>;
    CHECK(row(64, Decomposition::slabs) == Row{64, 1, 1025, 1009, 1025, 32});
    CHECK(row(512, Decomposition::slabs) == Row{512, 1, 128, 128, 128, 6});
    CHECK(row(512, Decomposition::pencils) == Row{32, 16, 130, 248, 130, 8});
}

}  // namespace
}  // namespace lamina::detail::distributed
