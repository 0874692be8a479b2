// The shard example, and joining buffers.
#include "examples/shard.hpp"

#include "tests/support/guarded.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;
using Bytes = std::vector<unsigned char>;

namespace {

Bytes bytes_in(const Queue& queue, const Buffer& buffer) {
    return to_vector(queue, as_bytes(buffer).as<unsigned char>());
}

std::vector<example::Chunk> odd_chunks(const Queue& queue, const Pool& pool) {
    const Array<unsigned char> source(pool, {20});
    upload(queue, test::counting<unsigned char>(20), source);
    return {source.buffer().view(1, 3), std::nullopt, source.buffer().view(9, 0), source.buffer().view(15)};
}

}  // namespace

TEST_CASE("a shard has the same bytes everywhere, and lives where its chunks do", "[oclgrind][gpu-like]") {
    const Queue queue(test::each_device());
    const std::uint64_t index[] = {64, 3, UINT64_MAX, UINT64_MAX, 67, 0, 67, 5};
    Bytes expected;
    for (std::size_t at = 0; at < sizeof index; ++at)
        expected.push_back(static_cast<unsigned char>(index[at / 8] >> at % 8 * 8));
    expected.insert(expected.end(), {1, 2, 3, 15, 16, 17, 18, 19});

    for (const MemoryKind kind : {MemoryKind::device, MemoryKind::pinned, MemoryKind::managed}) {
        SKIP_UNLESS(queue.device().supports(kind), kind == MemoryKind::pinned ? "pinned memory" : "managed memory");
        CAPTURE(kind);
        const Pool pool(queue.device(), {.kind = kind});
        const std::size_t default_allocations = queue.device().pool().stats().driver_allocations;
        const Buffer shard = example::build_shard(queue, odd_chunks(queue, pool), pool);
        CHECK(bytes_in(queue, shard) == expected);

        const auto chunks = example::read_shard(queue, shard, 4);
        CHECK((shard.pool() == pool && shard.kind() == kind && chunks[3].value().pool() == pool));
        CHECK((bytes_in(queue, chunks[0].value()) == Bytes{1, 2, 3} && !chunks[1] && chunks[2].value().size() == 0));
        CHECK(queue.device().pool().stats().driver_allocations == default_allocations);
    }
}

TEST_CASE("a truncated shard gets a clear error") {
    const Queue queue(test::each_device());
    const Pool pool = queue.device().pool();
    const Buffer shard = example::build_shard(queue, odd_chunks(queue, pool), pool);
    CHECK_REFUSES(example::read_shard(queue, shard.view(0, 71), 4), InvalidArgument, "truncated", "chunk 3", "71");
    CHECK_REFUSES(example::read_shard(queue, shard.view(0, 63), 4), InvalidArgument, "truncated", "index", "63");
}

TEST_CASE("joined buffers live where their parts do, unless those differ") {
    const Queue queue(test::each_device());
    const Pool pool(queue.device());
    const auto chunks = odd_chunks(queue, pool);
    std::vector parts{*chunks[3], *chunks[2], *chunks[0]};
    const Buffer joined = join(queue, parts);
    CHECK((joined.pool() == pool && bytes_in(queue, joined) == Bytes{15, 16, 17, 18, 19, 1, 2, 3}));
    CHECK(join(queue, {}, pool).size() == 0);
    CHECK_REFUSES(join(queue, {}), InvalidArgument, "no parts");

    SKIP_UNLESS(queue.device().supports(MemoryKind::pinned), "pinned memory");
    parts.push_back(*odd_chunks(queue, queue.device().pool(MemoryKind::pinned))[0]);
    CHECK_REFUSES(join(queue, parts), InvalidArgument, "part 3", "pinned", "pass a pool");
    CHECK(bytes_in(queue, join(queue, parts, pool).view(7)) == Bytes{3, 1, 2, 3});
}
