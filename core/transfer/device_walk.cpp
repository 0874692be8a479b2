// Choosing the widest word that a walk allows, and launching the kernels of walk.cl.
#include "core/transfer/device_walk.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/device/device_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/arithmetic.hpp"
#include "core/transfer/walk.cl.hpp"

namespace lamina::detail {
namespace {

constexpr Index tile_side = 32;

// As Walk in walk.cl.
struct KernelWalk {
    static constexpr std::size_t most_loops = Dims::capacity + 1;

    void add(Index loop_length, Index source_words, Index target_words) {
        length[rank] = loop_length;
        source_stride[rank] = source_words;
        target_stride[rank++] = target_words;
    }

    Index rank = 0;
    std::array<Index, most_loops> length{};
    std::array<Index, most_loops> source_stride{};
    std::array<Index, most_loops> target_stride{};
};

// The largest power of two, up to 16, that divides the walk's sizes and each of `others`.
Index word_bytes(const Walk& walk, std::initializer_list<Index> others) {
    Index bits = 16 | walk.run_bytes;
    for (const Loop& loop : walk.loops) bits |= loop.input_stride | loop.output_stride;
    for (const Index other : others) bits |= other;
    return bits & -bits;
}

Index origin_of(const View& view) { return static_cast<Index>(position_of(view).byte); }

KernelWalk in_words(const std::vector<Loop>& loops, Index run_bytes, Index word) {
    KernelWalk result;
    if (run_bytes > word) result.add(run_bytes / word, 1, 1);
    for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
        result.add(loop->length, loop->input_stride / word, loop->output_stride / word);
    }
    return result;
}

// Each word and kernel is a program of its own, since some drivers compile every kernel of a program at once.
backend::Kernel& walk_kernel(DeviceState& device, std::string_view name, Index word) {
    constexpr std::array types{"lamina_u8", "lamina_u16", "lamina_u32", "lamina_u64", "uint4"};
    std::string source = "typedef ";
    source.append(types[std::countr_zero(static_cast<unsigned>(word))]).append(" word;\n#define WANT_").append(name);
    return device.programs.kernel(source.append("\n").append(embedded::walk_source), name);
}

Index threads_for(const backend::Kernel& kernel) {
    return std::min<Index>(256, kernel.attributes().max_threads_per_block);
}

// The kernels loop, so any number of blocks is right. This many fit every device, and fill the largest.
Size3 blocks_for(Index wanted) { return {std::min<Index>(wanted, 65535)}; }

struct CopyLaunch {
    backend::Kernel& kernel;
    Launch size;
    Index word;
    Index count;  // of words, or of tiles
    KernelWalk words;
};

CopyLaunch choose_copy(DeviceState& device, const Walk& walk, Index source_origin, Index target_origin) {
    const Index word = word_bytes(walk, {source_origin + walk.source_shift, target_origin + walk.target_shift});
    if (const auto crossing = walk.crossing_loop(); crossing && word == walk.run_bytes) {
        backend::Kernel& kernel = walk_kernel(device, "transposing_copy", word);
        if (const Index lines = threads_for(kernel) / tile_side; lines > 0) {
            std::vector<Loop> loops = walk.loops;
            std::swap(loops[*crossing], loops[loops.size() - 2]);
            const KernelWalk words = in_words(loops, word, word);
            const Index tiles = walk.run_count() / (words.length[0] * words.length[1]) *
                                divide_up(words.length[0], tile_side) * divide_up(words.length[1], tile_side);
            return {kernel, {blocks_for(tiles), {tile_side, lines}}, word, tiles, words};
        }
    }
    backend::Kernel& kernel = walk_kernel(device, "strided_copy", word);
    const Index count = walk.run_count() * (walk.run_bytes / word);
    const Index threads = threads_for(kernel);
    return {kernel,
            {blocks_for(divide_up(count, threads)), {threads}},
            word,
            count,
            in_words(walk.loops, walk.run_bytes, word)};
}

}  // namespace

void prepare_copy(DeviceState& device, const Layout& source, const Layout& target) {
    if (device.abilities().host_execution != nullptr || element_count(target.shape) == 0) return;
    const Walk walk = plan_walk(source, target);
    if (!walk.loops.empty()) choose_copy(device, walk, source.offset, target.offset);
}

void prepare_clear(DeviceState& device, const Layout& target) {
    if (device.abilities().host_execution != nullptr || element_count(target.shape) == 0) return;
    const Walk walk = plan_walk(target, target);
    if (!walk.loops.empty()) walk_kernel(device, "strided_fill", word_bytes(walk, {target.offset + walk.target_shift}));
}

void copy_by_kernel(const Queue& queue, const Walk& walk, const View& source, const View& target) {
    const CopyLaunch chosen = choose_copy(state_of(queue, "copy").device(), walk, origin_of(source), origin_of(target));
    Submission submission(queue);
    const Operand from = submission.reads(source);
    const Operand to = submission.writes(target);
    const Index source_start = from.offset_in_allocation() + walk.source_shift;
    const Index target_start = to.offset_in_allocation() + walk.target_shift;
    const std::array<backend::Argument, 6> arguments{from.allocation(),      by_value(source_start),
                                                     to.allocation(),        by_value(target_start),
                                                     by_value(chosen.count), by_value(chosen.words)};
    chosen.kernel.launch(submission.queue(), chosen.size, arguments);
}

void fill_by_kernel(const Queue& queue, const Walk& walk, std::span<const std::byte> pattern, const View& target) {
    // A short pattern is repeated to fill a wider word.
    const Index pattern_bytes = std::ssize(pattern);
    const Index repeated_bytes = 16 % pattern_bytes == 0 ? 16 : pattern_bytes;
    const Index word = word_bytes(walk, {origin_of(target) + walk.target_shift, repeated_bytes});
    alignas(16) std::array<std::byte, longest_kernel_pattern> repeated{};
    for (Index at = 0; at < repeated_bytes; ++at) repeated[at] = pattern[at % pattern_bytes];

    std::vector<Loop> loops = walk.loops;
    for (Loop& loop : loops) loop.input_stride = 0;
    const KernelWalk words = in_words(loops, walk.run_bytes, word);
    const Index period = repeated_bytes / word;
    const Index count = walk.run_count() * (walk.run_bytes / word);
    backend::Kernel& kernel = walk_kernel(state_of(queue, "fill").device(), "strided_fill", word);
    const Index threads = threads_for(kernel);

    Submission submission(queue);
    const Operand to = submission.writes(target);
    const Index start = to.offset_in_allocation() + walk.target_shift;
    const std::array<backend::Argument, 6> arguments{by_value(repeated), by_value(period), to.allocation(),
                                                     by_value(start),    by_value(count),  by_value(words)};
    kernel.launch(submission.queue(), {blocks_for(divide_up(count, threads)), {threads}}, arguments);
}

}  // namespace lamina::detail
