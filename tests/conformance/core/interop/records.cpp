// Arrays of structs, and views of their members.
#include "tests/support/fft/rig.hpp"

using namespace lamina;

namespace {

struct Station {
    short antenna;
    short beam;
};

struct Visibility {
    float position[3];
    test::c64 value;
    Station station;
    float weights[2][2];
};
static_assert(sizeof(Visibility) == 40 && offsetof(Visibility, value) == 12);

struct Flagged : Station {
    explicit Flagged(char initial) : Station{1, 2}, flag(initial) {}
    char flag;
};

}  // namespace

TEST_CASE("fields of records are views, nested and array members too", "[oclgrind][gpu-like]") {
    const Queue queue(test::each_device());
    test::Guarded memory(queue, 10 * sizeof(Visibility));
    const auto records = memory.array<Visibility>({2, 5});
    fill(queue, records[0], {{1, 2, 3}, {4, 5}, {6, 7}, {{8, 9}, {10, 11}}});
    fill(queue, records[0].field(&Visibility::station).field(&Station::beam)[Range{3, {}}], 70);
    copy(queue, records[0][Range{.step = -1}], records[1]);

    const auto weights = records.field(&Visibility::weights);
    CHECK((weights.shape() == Shape{2, 5, 2, 2} && weights.strides() == Strides{200, 40, 8, 4}));
    CHECK(to_vector(queue, weights(1, 4, all, 1)) == std::vector<float>{9, 11});
    const Array<const Visibility> read_only = records[1];
    const Array<const short> beams = read_only.field(&Visibility::station).field(&Station::beam);
    CHECK(to_vector(queue, beams) == std::vector<short>{70, 70, 7, 7, 7});
    CHECK(memory.take(records).back().value == test::c64{4, 5});
    memory.check_unchanged();
}

TEST_CASE("a record needs no default constructor, and its base's members are fields") {
    const Queue queue(test::each_device());
    const auto records = to_device(queue, std::vector{Flagged('a'), Flagged('b')});
    CHECK(to_vector(queue, records.field(&Flagged::beam)) == std::vector<short>{2, 2});
    CHECK(to_vector(queue, records).back().flag == 'b');
}

TEST_CASE("a union's member is a field, and a packed record's misaligned member is refused") {
    union Word {
        unsigned bits;
        float value;
    };
    struct [[gnu::packed]] Packed {
        char tag;
        float value;
    };
    const Queue queue(test::each_device());
    CHECK(to_vector(queue, to_device(queue, std::vector{Word{0x3f800000}}).field(&Word::value)) == std::vector{1.0F});
    CHECK_REFUSES(Array<Packed>(queue.device(), {2}).field(&Packed::value), InvalidArgument, "alignment");
}

TEST_CASE("a transform of one member leaves the others unchanged") {
    const auto subject = test::each_engine();
    test::Rig rig(subject);
    const auto values = rig.array<Visibility>({256}).field(&Visibility::value);
    rig.forward<test::c64>(values, values);
    rig.inverse<test::c64>(rig.array<test::c64>({256}), values);
}
