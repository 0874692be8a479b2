// Uploads, downloads, copies and fills, on any strides and between any two devices.
#include <array>

#include "tests/support/fft/random_views.hpp"
#include "tests/support/subjects.hpp"

using namespace lamina;

namespace {

template <std::size_t size>
using Record = std::array<unsigned char, size>;

// Whole words where the size allows, so that every width of kernel runs.
template <class T>
constexpr Index placement_unit = sizeof(T) % 4 == 0 ? Index{sizeof(T) & -sizeof(T)} : 1;

template <class T>
T numbered(Index number) {
    T value{};
    for (std::size_t at = 0; at < value.size(); ++at)
        value[at] = static_cast<unsigned char>(number + 7 * at + at / 256);
    return value;
}

template <class T>
void check_random_views(const Queue& queue, int count) {
    for (int round = 0; round < count * test::randomness().rounds; ++round) {
        const unsigned seed = test::randomness().seed + static_cast<unsigned>(round);
        test::RandomViews draw(seed);
        const Shape shape = draw.shape({1, 2, 3, 9, 35}, 4, 40000 / static_cast<Index>(sizeof(T) + 24));
        const auto from = draw.placement(shape, sizeof(T), placement_unit<T>, test::Use::read);
        const auto to = draw.placement(shape, sizeof(T), placement_unit<T>, test::Use::write);
        INFO("seed " << seed << ", " << sizeof(T) << " bytes, from " << from << " to " << to);

        // Every other time both views are of one allocation, where they may overlap.
        test::Guarded memory(queue, std::max(from.bytes, to.bytes));
        test::Guarded other(queue, from.bytes);
        test::Guarded& source_memory = round % 2 == 0 ? memory : other;
        const auto source = from.template in<T>(source_memory);
        const auto target = to.template in<T>(memory);
        const auto values = source_memory.known(source);

        CHECK((to_vector(queue, source) == values));
        copy(queue, source, target);
        CHECK((memory.take(target) == values));
        fill(queue, target, numbered<T>(round));
        CHECK((memory.take(target) == std::vector<T>(values.size(), numbered<T>(round))));
        upload(queue, values, target);
        CHECK((memory.take(target) == values));
        memory.check_unchanged();
        other.check_unchanged();
    }
}

}  // namespace

TEST_CASE("copies, fills and transfers are right on random views of any element size", "[gpu-like]") {
    const Queue queue(test::each_device());
    check_random_views<Record<1>>(queue, 20);
    check_random_views<Record<2>>(queue, 20);
    check_random_views<Record<8>>(queue, 20);
    check_random_views<Record<12>>(queue, 20);
    check_random_views<Record<16>>(queue, 20);
    check_random_views<Record<1100>>(queue, 6);
}

TEST_CASE("a transposing copy is right across the edges of its tiles", "[oclgrind][gpu-like]") {
    const Queue queue(test::each_device());
    test::Guarded memory(queue, 2 * 2 * 70 * 37 * sizeof(int));
    const auto source = memory.array<int>({2, 70, 37}).transpose({0, 2, 1}).slice(1, {.step = -1});
    const auto target = memory.array<int>({2, 2, 37, 70})[1];
    copy(queue, source, target);
    CHECK((memory.take(target) == memory.known(source)));
    fill(queue, target.slice(2, {1, {}, 3}), -2);
    CHECK((memory.take(target.slice(2, {1, {}, 3})) == std::vector<int>(2 * 37 * 23, -2)));
    memory.check_unchanged();
}

TEST_CASE("large copies and fills, which use several threads, are right", "[threads]") {
    const Queue queue(test::each_device());
    test::Guarded memory(queue, 2 * 701 * 503 * sizeof(int));
    const auto source = memory.array<int>({701, 503});
    const auto target = memory.array<int>({2, 701, 503})[1];
    for (const auto& from : {source, source.slice(1, {.step = -1}), source.reshape({503, 701}).transpose()}) {
        copy(queue, from, target);
        CHECK((memory.take(target) == memory.known(from)));
    }
    for (const auto& to : {target, target.slice(1, {1, -1})}) {
        fill(queue, to, static_cast<int>(to.size()));
        CHECK((memory.take(to) == std::vector<int>(to.size(), static_cast<int>(to.size()))));
    }
    memory.check_unchanged();
}

TEST_CASE("overlapping copies read all input first", "[oclgrind]") {
    const Queue queue(test::each_device());
    const auto x = to_device(queue, test::counting<int>(6));
    copy(queue, x[Range{0, 5}], x[Range{1, 6}]);
    CHECK(to_vector(queue, x) == std::vector{0, 0, 1, 2, 3, 4});
    copy(queue, x[Range{.step = -1}], x);
    copy(queue, x, x);
    CHECK(to_vector(queue, x) == std::vector{4, 3, 2, 1, 0, 0});
}

TEST_CASE("a copy goes between any two devices and kinds, on either one's queue", "[gpu-like]") {
    const Device here = test::each_device();
    constexpr std::array kinds{MemoryKind::device, MemoryKind::pinned, MemoryKind::managed};
    for (const Device& there : Device::all()) {
        const std::array queues{Queue(here), Queue(there)};
        for (std::size_t choice = 0; choice < 3 * 3 * 4; ++choice) {
            const MemoryKind near_kind = kinds[choice % 3];
            const MemoryKind far_kind = kinds[choice / 3 % 3];
            if (!here.supports(near_kind) || !there.supports(far_kind)) continue;
            CAPTURE(there.info().id, near_kind, far_kind, choice);
            test::Guarded near(queues[0], 240, here.pool(near_kind));
            test::Guarded far(queues[1], 240, there.pool(far_kind));
            const auto a = near.array<int>({5, 6}, choice / 9 % 2 == 0 ? Strides{} : Strides{4, 20}, 4);
            const auto b = far.array<int>({5, 6}, choice / 18 == 0 ? Strides{} : Strides{48, -8}, 40);

            copy(queues[choice % 2], a, b);
            queues[choice % 2].finish();
            CHECK(far.take(b) == near.known(a));
            far.set(b, test::counting<int>(30));
            copy(queues[choice % 2], b, a);
            queues[choice % 2].finish();
            CHECK(near.take(a) == test::counting<int>(30));
            near.check_unchanged();
            far.check_unchanged();
        }
    }
    SKIP_UNLESS(here.supports(MemoryKind::pinned), "pinned memory");
    SKIP_UNLESS(here.supports(MemoryKind::managed), "managed memory");
}

TEST_CASE("a bad copy, fill or transfer is refused, and changes nothing") {
    const Queue queue(test::each_device());
    test::Guarded memory(queue, 96);
    const auto a = memory.array<int>({4, 6});
    const auto folded = memory.array<int>({4, 6}, {4, 4});
    std::vector<int> short_span(23);
    CHECK_REFUSES(copy(queue, a.transpose(), a), InvalidArgument, "(6, 4)", "(4, 6)");
    CHECK_REFUSES(copy(queue, a, folded), InvalidArgument, "(4, 4)", "overlap");
    CHECK_REFUSES(fill(queue, folded, 1), InvalidArgument, "overlap");
    CHECK_REFUSES(upload(queue, short_span, a), InvalidArgument, "23", "(4, 6)");
    CHECK_REFUSES(download(queue, a, short_span), InvalidArgument, "23", "(4, 6)");
    CHECK_REFUSES(to_device(queue, short_span, {4, 6}), InvalidArgument, "23");
    for (const Device& other : Device::all()) {
        if (other == queue.device()) continue;
        CHECK_REFUSES(fill(Queue(other), a, 1), InvalidArgument, other.info().id, queue.device().info().id);
        CHECK_REFUSES(copy(Queue(other), a[0], a[1]), InvalidArgument, other.info().id, queue.device().info().id);
    }
    memory.check_unchanged();
}
