// Fetches binaries from the driver, within a limit on the time that this takes.
#include "core/programs/program_saver.hpp"

#include <lamina/errors.hpp>

#include "core/support/large_stack.hpp"
#include "core/support/log.hpp"

namespace lamina::detail {
namespace {

// PoCL compiles each kernel once more to give its binary. A process that makes hundreds leaves some to the next one.
constexpr std::chrono::nanoseconds most_time_to_spend = std::chrono::seconds(15);

}  // namespace

void ProgramSaver::save(const backend::Program& program, const Destination& destination) {
    if (nanoseconds_spent_ > most_time_to_spend.count() || !destination.cache.is_writable()) return;
    const auto start = std::chrono::steady_clock::now();
    try {
        destination.cache.store(destination.key, made_on_large_stack([&] { return program.binary(); }));
    } catch (const Error& error) {
        log_line("cannot keep ", destination.label, " in the kernel cache: ", error.what());
    }
    nanoseconds_spent_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

void ProgramSaver::save_once_whole(const std::shared_ptr<backend::Program>& program, Destination destination) {
    if (!program->watch_first_launch()) return save(*program, destination);
    const std::lock_guard lock(mutex_);
    waiting_.push_back({program, std::move(destination)});
    has_waiting_ = true;
}

void ProgramSaver::save_launched() {
    if (!has_waiting_) return;
    std::vector<std::pair<std::shared_ptr<backend::Program>, Destination>> due;
    {
        const std::lock_guard lock(mutex_);
        for (Waiting& waiting : waiting_) {
            auto program = waiting.program.lock();
            if (!program || !program->has_run()) continue;
            due.emplace_back(std::move(program), std::move(waiting.destination));
            waiting.program.reset();
        }
        std::erase_if(waiting_, [](const Waiting& waiting) { return waiting.program.expired(); });
        has_waiting_ = !waiting_.empty();
    }
    for (const auto& [program, destination] : due) save(*program, destination);
}

}  // namespace lamina::detail
