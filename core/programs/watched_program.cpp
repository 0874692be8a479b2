// Records an event behind a program's first launch.
#include "core/programs/watched_program.hpp"

#include <exception>

namespace lamina::detail {
namespace {

class WatchedKernel final : public backend::Kernel {
public:
    WatchedKernel(std::unique_ptr<backend::Kernel> kernel, WatchedProgram& program)
        : kernel_(std::move(kernel)), program_(program) {}

    KernelAttributes attributes() const override { return kernel_->attributes(); }
    std::optional<std::vector<backend::Parameter>> parameters() const override { return kernel_->parameters(); }
    std::optional<Index> active_blocks(Index threads_per_block, std::size_t shared_bytes) const override {
        return kernel_->active_blocks(threads_per_block, shared_bytes);
    }
    Index suggested_block_size(std::size_t shared_bytes) const override {
        return kernel_->suggested_block_size(shared_bytes);
    }

    void launch(backend::Queue& queue, const Launch& launch, std::span<const backend::Argument> arguments) override {
        kernel_->launch(queue, launch, arguments);
        program_.note_launch(queue);
    }

private:
    std::unique_ptr<backend::Kernel> kernel_;
    WatchedProgram& program_;
};

}  // namespace

std::unique_ptr<backend::Kernel> WatchedProgram::kernel(const std::string& name) {
    auto found = program_->kernel(name);
    return found ? std::make_unique<WatchedKernel>(std::move(found), *this) : nullptr;
}

void WatchedProgram::note_launch(backend::Queue& queue) noexcept {
    if (was_launched_ || was_launched_.exchange(true)) return;
    try {
        auto event = queue.record(backend::Timing::off);
        const std::lock_guard lock(mutex_);
        first_launch_ = std::move(event);
    } catch (const std::exception&) {
        was_launched_ = false;  // the launch itself stands, and the next is watched instead
    }
}

bool WatchedProgram::has_run() {
    const std::lock_guard lock(mutex_);
    return first_launch_ && first_launch_->done();
}

}  // namespace lamina::detail
