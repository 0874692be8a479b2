// Gives a kept pass the addresses and the numbers of a new call.
#include "expressions/repeats/prepared_assignment.hpp"

#include <algorithm>

#include "core/device/device_state.hpp"

namespace lamina::detail::expressions {

bool PreparedAssignment::suits(const Pass& pass, const Shape& shape) {
    const auto& steps = pass.program.instructions;
    const auto is_derived = [](const Instruction& step) {
        return step.kind == Instruction::Kind::scalar && step.number == Instruction::no_number;
    };
    return element_count(shape) <= 2 * work_for_a_thread / (std::ssize(steps) + 1) &&
           std::ranges::none_of(steps, is_derived);
}

PreparedAssignment::OnHost::OnHost(const Pass& pass)
    : blocks(block_program_of(pass)),
      code(machine_code_for(pass, blocks)),
      worker(pass, blocks, code ? code->loop : nullptr),
      addresses(pass.tiling.shifts.size()),
      is_one_tile(pass.tiling.tile_count() == 1) {}

PreparedAssignment::PreparedAssignment(const DeviceState& device, const TypedView& out, const Outline& formula,
                                       const Sources& sources, Pass pass)
    : device_(device), pass_(std::move(pass)), pattern_(out, formula, sources, pass_.program) {
    if (device.traits().runs_at_once) on_host_.emplace(pass_);
}

std::size_t PreparedAssignment::bytes() const {
    const std::size_t steps = pass_.program.instructions.size();
    const std::size_t bytes = sizeof(*this) + pattern_.bytes() + steps * sizeof(Instruction);
    if (!on_host_) return bytes;
    return bytes + steps * (sizeof(BlockCall) + 2 * sizeof(Strip)) + on_host_->blocks.bytes +
           (on_host_->code ? on_host_->code->bytes() : 0);
}

bool PreparedAssignment::try_run(const Queue& queue, const View& out, NumberType type, const Outline& formula) {
    if (!pattern_.matches(device_, out, type, formula)) return false;
    on_host_ ? run_at_once(*on_host_, formula) : launch(queue, out, formula);
    return true;
}

void PreparedAssignment::run_at_once(OnHost& host, const Outline& formula) const {
    for (const auto& scalar : pattern_.scalars()) host.worker.set_constant(scalar.value, scalar.word_in(formula));
    host.worker.derive_constants();
    std::ranges::transform(pattern_.positions(), host.addresses.begin(),
                           [](backend::Position position) { return reinterpret_cast<std::byte*>(position.byte); });
    if (host.is_one_tile) return host.worker.assign_only_tile(pass_.tiling, host.addresses);
    for_each_tile(pass_.tiling, host.addresses, 1, [&](const HostTile& tile) { host.worker.run(tile); });
}

void PreparedAssignment::launch(const Queue& queue, const View& out, const Outline& formula) {
    for (const auto& scalar : pattern_.scalars())
        pass_.program.instructions[scalar.value].word = scalar.word_in(formula);
    std::vector<View> operands(pattern_.positions().size());
    operands[0] = out;
    for (const auto& mention : pattern_.mentions())
        operands[mention.operand] = std::get<TypedView>(formula.nodes()[mention.node]->what).view;
    run_as_kernel(queue, pass_, operands);
}

}  // namespace lamina::detail::expressions
