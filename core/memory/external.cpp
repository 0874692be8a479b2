// Blocks that the caller lends, and running their finalisers at the right time.
#include "core/memory/external.hpp"

#include <map>
#include <mutex>

#include "core/device/device_state.hpp"
#include "core/device/registry.hpp"
#include "core/memory/block.hpp"
#include "core/support/log.hpp"

namespace lamina::detail {
namespace {

struct LentBlock : Block {
    LentBlock(DeviceState& owner, std::unique_ptr<backend::Memory> lent)
        : Block(owner, lent ? lent->info().kind : MemoryKind::device), memory(std::move(lent)) {
        if (memory) region = {memory.get(), 0, memory->info().size};
    }

    std::unique_ptr<backend::Memory> memory;
};

// Wraps of one opaque handle share a block, so that the queues which use them are ordered as for one allocation.
std::shared_ptr<Block> block_for(DeviceState& device, std::unique_ptr<backend::Memory> memory) {
    const std::uintptr_t handle = memory ? memory->info().start.space : 0;
    if (handle == 0) return std::make_shared<LentBlock>(device, std::move(memory));

    struct Wrapped {
        SpinLock mutex;
        std::map<std::pair<DeviceState*, std::uintptr_t>, std::weak_ptr<Block>> blocks;
    };
    Wrapped& wrapped = *made_once([] { return new Wrapped; });
    const std::lock_guard lock(wrapped.mutex);
    std::erase_if(wrapped.blocks, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<Block>& known = wrapped.blocks[{&device, handle}];
    std::shared_ptr<Block> block = known.lock();
    if (!block) known = block = std::make_shared<LentBlock>(device, std::move(memory));
    return block;
}

// Releases the caller's memory and runs the finaliser. It is destroyed once the work on the memory has ended.
struct Repayment : backend::Resource {
    ~Repayment() override {
        if (block && block->device.is_inherited()) {
            // It would free the memory through the driver, as might the destructors of what it holds.
            std::construct_at(&finaliser);
        }
        block.reset();
        try {
            if (finaliser) finaliser();
        } catch (...) {
            write_log_line("a finaliser threw an exception, which is ignored");
        }
    }

    std::shared_ptr<Block> block;
    std::function<void()> finaliser;
};

// Destroyed with the last view. It then leaves the finaliser with the queues that still use the memory.
struct Loan : backend::Resource {
    ~Loan() override {
        if (!repayment->block) return;
        Block& block = *repayment->block;
        try {
            usage_of(block).keep_until_done(repayment);
        } catch (const std::bad_alloc&) {
            const std::lock_guard lock(block.device.submissions.mutex);
            block.usage.wait_without_memory();
        }
    }

    std::shared_ptr<Repayment> repayment = std::make_shared<Repayment>();
};

}  // namespace

Buffer wrap_memory(const Device& device, std::unique_ptr<backend::Memory> memory, std::function<void()> finaliser) {
    const auto loan = std::make_shared<Loan>();
    Repayment& repayment = *loan->repayment;
    repayment.block = block_for(state_of(device, "wrap"), std::move(memory));
    repayment.finaliser = std::move(finaliser);
    return Access::make<Buffer>(BufferState{{loan, repayment.block.get()}, 0, repayment.block->region.size});
}

Buffer wrap_host_bytes(std::span<std::byte> bytes, std::function<void()> finaliser) {
    auto memory = bytes.empty()
                      ? nullptr
                      : std::make_unique<backend::Memory>(backend::host_memory_info(bytes, MemoryKind::device));
    return wrap_memory(host_device(), std::move(memory), std::move(finaliser));
}

}  // namespace lamina::detail
