// Copies and fills as kernels, which move the widest word that the runs allow.
#include <algorithm>

#include "core/transfer/runs.hpp"
#include "core/transfer/transpose.cl.hpp"

namespace lamina::detail {
namespace {

// The largest power of two, up to 16, that divides `bits` and the size and place of every run.
Index word_bytes(const Runs& runs, Index bits) {
    bits |= widest_access_bytes | runs.bytes;
    for (const Axis& axis : runs.nest.axes) {
        for (const Index stride : axis.strides) bits |= stride;
    }
    return bits & -bits;
}

ElementForm word_form(Index bytes, Index address) {
    const Index part_bytes = std::min<Index>(bytes, 8);
    return {word_type(part_bytes), part_bytes, bytes / part_bytes, address, true};
}

// With the words of a run as its fastest axis, if there are several.
AxisNest in_words(Runs runs, Index word) {
    AxisNest& nest = runs.nest;
    if (runs.bytes > word)
        nest.axes.insert(nest.axes.begin(), {runs.bytes / word, std::vector(nest.shifts.size(), word)});
    return std::move(nest);
}

}  // namespace

TiledKernel copy_kernel(DeviceState& device, Runs runs, Index source_address, Index target_address) {
    const Index word =
        word_bytes(runs, (target_address + runs.nest.shifts[0]) | (source_address + runs.nest.shifts[1]));
    const std::array forms{word_form(word, target_address), word_form(word, source_address)};
    Tiling tiling = map_tiling(in_words(std::move(runs), word), processor_of(device));

    if (processor_of(device) == Processor::gpu && is_worth_transposing(tiling, word)) {
        constexpr Index side = 32;
        tiling.x_span = tiling.y_span = tiling.x_lanes = side;
        tiling.y_lanes = block_threads / side;
        return {device, {"transpose", embedded::transpose_kernel, define("SIDE", side)}, std::move(tiling), forms};
    }
    const std::string definitions =
        "#define CONSTANT_MEMBERS lamina_index unused;\n"
        "#define COMPUTE_ELEMENT FOR_EACH_PART(0) MEMBER(0).parts[part] = MEMBER(1).parts[part];\n";
    return {device, {"copy", map_kernel(), definitions, widest_access_bytes / word}, std::move(tiling), forms};
}

TiledKernel fill_kernel(DeviceState& device, Runs runs, std::span<const std::byte> pattern, Index target_address) {
    // A short pattern is repeated to fill a wider word.
    const Index pattern_bytes = std::ssize(pattern);
    const Index cycle = widest_access_bytes % pattern_bytes == 0 ? widest_access_bytes : pattern_bytes;
    const Index word = word_bytes(runs, (target_address + runs.nest.shifts[0]) | cycle);
    std::vector<std::byte> words(std::max(word, pattern_bytes));
    for (std::size_t at = 0; at < words.size(); ++at) words[at] = pattern[at % pattern.size()];

    // x counts the words of a run, wherever the pattern has more than one.
    const ElementForm form = word_form(word, target_address);
    const std::string definitions =
        define("CONSTANT_MEMBERS", "Part0 words[", std::ssize(words) / word, "][PARTS0];") +
        define("COMPUTE_ELEMENT",
               "FOR_EACH_PART(0) MEMBER(0).parts[part] = constants.words[(tile.start[0] + COLUMN) % ",
               std::ssize(words) / word, "][part];");
    return {device,
            {"fill", map_kernel(), definitions, widest_access_bytes / word},
            tiling_along(in_words(std::move(runs), word), processor_of(device)),
            {&form, 1},
            words};
}

}  // namespace lamina::detail
