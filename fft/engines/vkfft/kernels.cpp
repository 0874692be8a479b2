// Builds kernels through the device's program cache, and gives each launch its windows on memory.
#include "fft/engines/vkfft/kernels.hpp"

#include <algorithm>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"

namespace lamina::detail::vkfft {
namespace {

// Two pointers, four tables at most, the walk and the scale.
constexpr std::size_t max_arguments = 8;

// On OpenCL the backend makes it a sub-buffer, so it starts at the aligned position at or below the operand. Operands
// in one allocation share one, since using two that overlap is undefined.
backend::Region window_on(const Operand& operand, const Operand& other, std::size_t alignment) {
    const backend::Region& own = operand.region;
    const backend::Region& shared = other.region.memory == own.memory ? other.region : own;
    const std::size_t begin = std::min(own.offset, shared.offset) / alignment * alignment;
    const std::size_t end = std::max(own.offset + own.size, shared.offset + shared.size);
    return {own.memory, begin, end - begin};
}

}  // namespace

std::shared_ptr<const BuiltKernel> KernelCache::find_or_build(const KernelSource& source,
                                                              std::optional<Precision> scale, const Tile& tile) {
    const std::string text = walking_program(source, scale);
    return kernels_.find_or_make(text, [&] {
        auto built = std::make_shared<BuiltKernel>();
        built->program = device_.programs.build(text, message(source.name, " of length ", tile.length));
        built->kernel = built->program->kernel(source.name);
        if (!built->kernel) fail<BackendError>("VkFFT", "the program lacks its kernel '", source.name, "'");
        return built;
    });
}

void TileLaunch::enqueue(backend::Queue& queue, const Operand& source, const Operand& target,
                         std::size_t alignment) const {
    const backend::Region from = window_on(source, target, alignment);
    const backend::Region to = window_on(target, source, alignment);
    TileWalk moved = walk;
    moved.input_offset += source.offset_in_allocation() - static_cast<Index>(from.offset);
    moved.output_offset += target.offset_in_allocation() - static_cast<Index>(to.offset);

    std::array<backend::Argument, max_arguments> arguments{from, to};
    std::size_t count = 2;
    for (const backend::Region& table : tables) arguments.at(count++) = table;
    arguments.at(count++) = by_value(moved);
    if (!scale.empty()) arguments.at(count++) = std::span(scale);

    for (Launch part = launch; moved.first_tile < launch.blocks.z; moved.first_tile += part.blocks.z) {
        part.blocks.z = std::min(launch.blocks.z - moved.first_tile, max_tiles_in_launch);
        kernel->kernel->launch(queue, part, std::span(arguments).first(count));
    }
}

}  // namespace lamina::detail::vkfft
