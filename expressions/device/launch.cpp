// A pass as one kernel: choosing its form, and packing its arguments.
#include <bit>
#include <cstring>
#include <map>
#include <mutex>

#include <lamina/detail/transfer.hpp>

#include "core/memory/block.hpp"
#include "core/memory/views.hpp"
#include "core/support/message.hpp"
#include "expressions/device/blocks.hpp"
#include "expressions/device/source.hpp"

namespace lamina::detail::expressions {
namespace {

// The least that OpenCL allows a kernel, and so the most that every device takes.
constexpr std::size_t max_argument_words = 1024 / sizeof(Index);

Reach reach_of(const Pass& pass, std::size_t operand, const View& view, Processor processor) {
    // A reduction's few results are not worth a second kernel.
    if (processor == Processor::cpu) return {operand == 0 && pass.reduction ? std::nullopt : known_step(pass, operand)};
    const NumberType type = operand_type(pass, operand);
    const Index size = size_of(type);
    const Strides& strides = view.layout.strides;
    return {.step = std::nullopt,
            .as_pair = traits_of(type).parts == 2 && position_of(view).byte % size == 0 &&
                       std::all_of(strides.begin(), strides.end(), [&](Index stride) { return stride % size == 0; })};
}

// The Table of tile.cl. The lanes are filled in once the kernel is known.
class Table {
public:
    Table(const Pass& pass, std::span<const View> operands) {
        const Tiling& tiling = pass.tiling;
        words_ = {tiling.x.length,    tiling.x_span, tiling.x_tiles(), 0, tiling.reduces_x ? 1 : 0,
                  tiling.y.length,    tiling.y_span, tiling.y_tiles(), 0, pass.reduction ? 1 : 0,
                  tiling.tile_count()};
        for (const Axis& axis : tiling.outer) words_.push_back(axis.length);
        for (std::size_t operand = 0; operand < operands.size(); ++operand) {
            words_.insert(words_.end(), {offset_in_allocation(operands[operand]) + tiling.shifts[operand],
                                         tiling.x.strides[operand], tiling.y.strides[operand]});
            for (const Axis& axis : tiling.outer) words_.push_back(axis.strides[operand]);
        }
        for (const Instruction& instruction : pass.program.instructions) {
            if (instruction.kind != Instruction::Kind::scalar) continue;
            std::visit([&](auto value) { std::memcpy(&words_.emplace_back(), &value, sizeof(value)); },
                       instruction.word);
        }
    }

    void set_lanes(Index x_lanes, Index y_lanes) {
        words_[x_lane_bits] = std::countr_zero(static_cast<std::uint64_t>(x_lanes));
        words_[y_lane_bits] = std::countr_zero(static_cast<std::uint64_t>(y_lanes));
    }

    std::size_t word_count() const { return words_.size(); }
    std::span<const std::byte> bytes() const { return std::as_bytes(std::span(words_)); }

private:
    static constexpr std::size_t x_lane_bits = 3;
    static constexpr std::size_t y_lane_bits = 8;

    std::vector<Index> words_;
};

// In front of the device's own cache, so that a loop does not write the source again at every step.
backend::Kernel& kernel_for(DeviceState& device, const Pass& pass, const KernelForm& form) {
    struct Known {
        std::mutex mutex;
        std::map<std::pair<const DeviceState*, std::string>, backend::Kernel*> kernels;
    };
    static Known& known = *new Known;  // never destroyed, so that static destructors may still call assign

    std::pair<const DeviceState*, std::string> key(&device, kernel_key(pass, form));
    std::unique_lock lock(known.mutex);
    if (const auto found = known.kernels.find(key); found != known.kernels.end()) return *found->second;
    lock.unlock();
    backend::Kernel& kernel = device.programs.kernel(kernel_source(pass, form), kernel_name);
    lock.lock();
    known.kernels.emplace(std::move(key), &kernel);
    return kernel;
}

// Sets the table's lanes, which are fewer than the tiling's if the kernel cannot have a whole block.
Launch launch_for(const Pass& pass, const backend::Kernel& kernel, const DeviceState& device, Table& table) {
    const Tiling& tiling = pass.tiling;
    if (processor_of(device) == Processor::cpu) {
        table.set_lanes(tiling.x_lanes, 1);
        return blocks_for(device, tiling.tile_count(), 1);
    }
    const Index threads = threads_for(kernel, device);
    const Index x_lanes = std::min(tiling.x_lanes, threads);
    const Index y_lanes = std::min(tiling.y_lanes, threads / x_lanes);
    if (pass.reduction && !tiling.reduces_x && x_lanes < tiling.x_span) {
        fail<Unsupported>("reduction", device.info().id, " runs only ", threads, " threads of its kernel in a block");
    }
    table.set_lanes(x_lanes, y_lanes);
    return blocks_for(device, tiling.tile_count() * x_lanes * y_lanes, threads);
}

}  // namespace

void run_as_kernel(const Queue& queue, const Pass& pass, std::span<const View> operands) {
    DeviceState& device = state_of(queue.device(), "expression");
    if (operands.size() >= max_argument_words) {
        fail<Unsupported>("expression", "it has ", operands.size() - 1, " different views, and a kernel takes at most ",
                          max_argument_words - 2, "; assign a part of it to an Array");
    }
    Table table(pass, operands);
    KernelForm form{.processor = processor_of(device),
                    .outer_axes = pass.tiling.outer.size(),
                    .counts_in_64_bits = needs_64_bits(pass.tiling.tile_count()),
                    .table_is_in_memory = table.word_count() + operands.size() > max_argument_words,
                    .operands = {}};
    for (std::size_t index = 0; index < operands.size(); ++index) {
        form.operands.push_back(reach_of(pass, index, operands[index], form.processor));
    }
    backend::Kernel& kernel = kernel_for(device, pass, form);
    const Launch launch = launch_for(pass, kernel, device, table);

    View stored_table;
    if (form.table_is_in_memory) {
        stored_table = allocate_view(scratch_pool(operands[0]), {table.word_count()}, element_type<Index>);
        upload_view(queue, table.bytes(), stored_table);
    }

    std::vector<backend::Argument> arguments{table.bytes()};
    Submission submission(queue);
    if (form.table_is_in_memory) arguments[0] = submission.reads(stored_table).region;
    arguments.emplace_back(submission.writes(operands[0]).allocation());
    for (const View& input : operands.subspan(1)) arguments.emplace_back(submission.reads(input).allocation());
    kernel.launch(submission.queue(), launch, arguments);
}

}  // namespace lamina::detail::expressions
