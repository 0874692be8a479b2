// Gathering and adding back as a kernel: its macros and its arguments.
#include "expressions/device/blocks.hpp"
#include "expressions/ir/numbers.hpp"
#include "expressions/patches/move.hpp"
#include "expressions/patches/patches.cl.hpp"

namespace lamina::detail::expressions {
namespace {

// A gather only moves bits, which needs no double precision. Sums of unsigned integers wrap round.
const char* patch_part_name(const PatchMove& move) {
    const NumberTraits& traits = traits_of(move.type);
    if (is_floating(traits.lane) && !move.gathers()) return traits.kernel_name;
    constexpr std::array words{NumberType::u8, NumberType::u16, NumberType::u32, NumberType::u64};
    return traits_of(words[std::countr_zero(static_cast<unsigned>(traits.part_size))]).kernel_name;
}

std::string patch_source(const PatchMove& move, Processor processor) {
    const Index size = size_of(move.type);
    const bool is_dense =
        processor == Processor::cpu && move.image.layout.strides[-1] == size && move.patches.layout.strides[-1] == size;
    const auto step = [&](const char* member) {
        return is_dense ? message(size) : message("table.axes[LAST].", member);
    };
    return message("#define GATHERS ", move.gathers(), "\n#define IS_CPU ", processor == Processor::cpu,
                   "\n#define RANK ", move.geometry.image.size(), "\n#define BATCH_AXES ",
                   std::max<Index>(move.batch_axes(), 1), "\n#define Count ",
                   needs_64_bits(move.run_count()) ? "lamina_u64" : "lamina_u32", "\n#define Part ",
                   patch_part_name(move), "\n#define PARTS ", traits_of(move.type).parts, "\n#define IMAGE_STEP ",
                   step("image_stride"), "\n#define PATCH_STEP ", step("patch_stride"), "\n", embedded::patch_kernels);
}

// The Table of patches.cl.
std::vector<Index> patch_table(const PatchMove& move, Index lane_bits) {
    const PatchGeometry& geometry = move.geometry;
    const Layout& image = move.image.layout;
    const Layout& patches = move.patches.layout;
    const Index batch = move.batch_axes();
    const Index corners_at = offset_in_allocation(move.index) / Index{sizeof(Index)};
    std::vector<Index> words{move.run_count(),
                             lane_bits,
                             geometry.count,
                             patches.strides[batch],
                             offset_in_allocation(move.image),
                             offset_in_allocation(move.patches),
                             corners_at,
                             corners_at + geometry.starts_at(),
                             corners_at + geometry.members_at()};
    for (Index axis = 0; axis < static_cast<Index>(geometry.image.size()); ++axis) {
        words.insert(words.end(), {geometry.image[axis], image.strides[batch + axis], patches.strides[batch + 1 + axis],
                                   geometry.patch[axis], geometry.cell[axis], geometry.cells[axis]});
    }
    for (Index axis = 0; axis < batch; ++axis) {
        words.insert(words.end(), {image.shape[axis], image.strides[axis], patches.strides[axis], 0, 0, 0});
    }
    if (batch == 0) words.insert(words.end(), {1, 0, 0, 0, 0, 0});
    return words;
}

}  // namespace

void move_as_kernel(const Queue& queue, const PatchMove& move) {
    DeviceState& device = state_of(queue.device(), "Patches");
    backend::Kernel& kernel = device.programs.kernel(patch_source(move, processor_of(device)), "move_patches");
    const Index threads = threads_for(kernel, device);
    const Index lane_bits = std::bit_width(static_cast<std::uint64_t>(std::min(move.run_length(), threads) - 1));
    const Launch launch = blocks_for(device, move.run_count() << lane_bits, threads);
    const std::vector<Index> table = patch_table(move, lane_bits);

    Submission submission(queue);
    const std::array<backend::Argument, 4> arguments{
        std::as_bytes(std::span(table)), submission.reads(move.index).allocation(),
        (move.gathers() ? submission.reads(move.image) : submission.writes(move.image)).allocation(),
        (move.gathers() ? submission.writes(move.patches) : submission.reads(move.patches)).allocation()};
    kernel.launch(submission.queue(), launch, arguments);
}

}  // namespace lamina::detail::expressions
