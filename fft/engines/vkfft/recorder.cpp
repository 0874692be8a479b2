// Notes VkFFT's calls, then drops those that the transform does not need.
#include "fft/engines/vkfft/recorder.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include <lamina/errors.hpp>

#include "core/support/message.hpp"
#include "fft/engines/vkfft/kernel_source.hpp"

namespace lamina::detail::vkfft {
namespace {

thread_local Recorder* current_recorder = nullptr;

// In VkFFT 1.2.26 and 1.3.4, some long complex-to-real transforms write to their input. This redirects those writes,
// and the later reads of them, to the spare slot.
void spare_the_input(std::vector<Pass>& passes) {
    bool is_moved = false;
    for (Pass& pass : passes) {
        if (is_moved && pass.source() == input_slot) pass.arguments[0] = spare_slot;
        if (pass.target() != input_slot) continue;
        pass.arguments[1] = spare_slot;
        is_moved = true;
    }
}

// VkFFT 1.2.26 and 1.3.4 also prepare tables for the axis across the columns, which is never transformed. This drops
// the commands that fill tables which no pass reads, and gives the slots that are still in use.
std::vector<bool> drop_unused_setup(Recording& recording, std::size_t slot_count) {
    std::vector<bool> is_used(slot_count);
    const auto use = [&](const Pass& pass) {
        for (const Slot slot : pass.arguments) is_used[slot] = true;
    };
    std::ranges::for_each(recording.passes, use);
    for (std::size_t index = recording.setup.size(); index-- > 0;) {
        const auto command = recording.setup.begin() + static_cast<Index>(index);
        const Pass* pass = std::get_if<Pass>(&*command);
        if (!is_used[pass != nullptr ? pass->target() : std::get<Upload>(*command).table]) {
            recording.setup.erase(command);
        } else if (pass != nullptr) {
            use(*pass);
        }
    }
    return is_used;
}

}  // namespace

ClassicLocale::ClassicLocale() : classic_(newlocale(LC_ALL_MASK, "C", nullptr)) {
    if (classic_ == nullptr) throw std::bad_alloc();
    previous_ = uselocale(classic_);
}

ClassicLocale::~ClassicLocale() {
    uselocale(previous_);
    freelocale(classic_);
}

TrackedHeap::~TrackedHeap() {
    for (void* block : blocks_) std::free(block);
}

void* TrackedHeap::adopt(void* block) {
    blocks_.insert(block);
    return block;
}

void TrackedHeap::release(void* block) {
    if (blocks_.erase(block) > 0) std::free(block);
}

Recorder::Recorder(const Target& target) : target_(target) {
    while (memory_.size() < first_table_slot) allocate(0);
    current_recorder = this;
}

Recorder::~Recorder() { current_recorder = nullptr; }

Recorder& Recorder::current() { return *current_recorder; }

Recorder::MemoryHandle& Recorder::allocate(std::size_t bytes) {
    return memory_.emplace_back(MemoryHandle{memory_.size(), bytes});
}

void Recorder::upload(const MemoryHandle& table, std::span<const std::byte> bytes) {
    recording_.setup.emplace_back(Upload{table.slot, {bytes.begin(), bytes.end()}});
}

Recorder::KernelHandle& Recorder::take_kernel(std::string_view name) {
    KernelHandle& kernel = kernels_.emplace_back();
    kernel.source = {program_text_, std::string(name)};
    kernel.arguments.resize(parameter_count(kernel.source));
    return kernel;
}

void Recorder::launch(const KernelHandle& kernel, const Launch& launch) {
    Pass pass{kernel.source, launch, kernel.arguments};
    if (in_setup_) {
        recording_.setup.emplace_back(std::move(pass));
    } else {
        recording_.passes.push_back(std::move(pass));
    }
}

Recording Recorder::finish(const Tile& tile, Index padded_length) {
    spare_the_input(recording_.passes);
    // VkFFT does a long real row as a complex one of half the length, and its spectrum has one term more than that.
    const Index temporary_length = padded_length + (tile.kind == TransformKind::complex_to_complex ? 0 : 1);
    memory(temporary_slot).bytes = temporary_length * tile.line_count * complex_bytes(tile.precision);
    memory(spare_slot).bytes = tile.input_length() * tile.line_count * tile.input_element_bytes();

    const std::vector<bool> is_used = drop_unused_setup(recording_, memory_.size());
    for (const MemoryHandle& handle : memory_) recording_.slot_bytes.push_back(is_used[handle.slot] ? handle.bytes : 0);
    return std::move(recording_);
}

void fail_to_generate(const Tile& tile, int vkfft_result) {
    fail<Unsupported>("VkFFT", "error ", vkfft_result, " in planning a transform of length ", tile.length);
}

}  // namespace lamina::detail::vkfft
