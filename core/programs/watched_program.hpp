// A program that can tell when the first launch of one of its kernels has ended.
#pragma once

#include <atomic>
#include <mutex>

#include "core/device/abilities/compiler.hpp"

namespace lamina::detail {

class WatchedProgram final : public backend::Program {
public:
    explicit WatchedProgram(std::unique_ptr<backend::Program> program) : program_(std::move(program)) {}

    std::unique_ptr<backend::Kernel> kernel(const std::string& name) override;
    std::vector<std::byte> binary() const override { return program_->binary(); }

    // For its kernels, after each launch.
    void note_launch(backend::Queue& queue) noexcept;
    // Does not block.
    bool has_run();

private:
    std::unique_ptr<backend::Program> program_;
    std::atomic<bool> was_launched_ = false;
    std::mutex mutex_;
    std::unique_ptr<backend::Event> first_launch_;
};

}  // namespace lamina::detail
