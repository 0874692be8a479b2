// Recognising a call that a plan has run before.
#include "fft/plan/shortcuts.hpp"

#include "core/memory/views.hpp"

namespace lamina::detail {
namespace {

// A shortcut keeps its tables until the plan goes. A transform with more of them is too long for its call to show.
constexpr std::size_t most_shortcut_bytes = mebibyte;

std::size_t side_of(fft::Direction direction) { return direction == fft::Direction::forward ? 0 : 1; }

}  // namespace

Shortcut::Shortcut(const TransformCall& call, Precision precision, ImmediateCall immediate)
    : immediate_(std::move(immediate)),
      alignment_mask_(complex_bytes(precision) - 1),
      input_is_aligned_(is_aligned(host_address(call.input))),
      output_is_aligned_(is_aligned(host_address(call.output))),
      distance_(bytes_between(host_address(call.input), host_address(call.output))),
      input_(call.input.layout),
      output_(call.output.layout) {}

inline bool Shortcut::has_aliasing_of(const TransformCall& call, Index distance) const {
    if (distance == distance_) return true;
    if (distance_ == 0) return false;
    return input_.is_clear_of(output_, distance) || !may_overlap(call.input, call.output);
}

inline bool Shortcut::serves(const TransformCall& call, const std::byte* input, const std::byte* output) const {
    return is_aligned(input) == input_is_aligned_ && is_aligned(output) == output_is_aligned_ &&
           has_aliasing_of(call, bytes_between(input, output)) &&
           !(immediate_.may_overwrite_input && is_read_only(call.input));
}

Shortcuts::~Shortcuts() {
    for (const Slots& slots : by_direction_) {
        for (const auto& slot : slots) delete slot.load(std::memory_order_relaxed);
    }
}

bool Shortcuts::try_run(const DeviceState& device, const TransformCall& call) const {
    for (const auto& slot : by_direction_[side_of(call.direction)]) {
        const Shortcut* shortcut = slot.load(std::memory_order_acquire);
        if (shortcut == nullptr) break;
        if (!shortcut->has_layouts_of(call)) continue;
        const std::byte* input = address_on(device, call.input);
        std::byte* output = address_on(device, call.output);
        if (input == nullptr || output == nullptr || is_read_only(call.output)) break;
        if (!shortcut->serves(call, input, output)) continue;
        shortcut->run(input, output);
        return true;
    }
    return false;
}

void Shortcuts::add(const TransformCall& call, Precision precision, const Runner& runner) {
    Slots& slots = by_direction_[side_of(call.direction)];
    if (slots.back().load(std::memory_order_relaxed) != nullptr) return;
    auto immediate = runner.immediate_call();
    if (!immediate || runner.bytes() > most_shortcut_bytes) return;

    auto added = std::make_unique<const Shortcut>(call, precision, std::move(*immediate));
    for (auto& slot : slots) {
        const Shortcut* earlier = nullptr;
        if (slot.compare_exchange_strong(earlier, added.get(), std::memory_order_acq_rel)) {
            std::ignore = added.release();
            return;
        }
        // Threads that start together all come here with the same call.
        if (earlier->has_layouts_of(call) && earlier->serves(call, host_address(call.input), host_address(call.output)))
            return;
    }
}

}  // namespace lamina::detail
