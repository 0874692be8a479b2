// Puts programs in the cache on disk, each at the moment when its binary is worth most.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <vector>

#include "core/programs/disk_cache.hpp"
#include "core/programs/watched_program.hpp"

namespace lamina::detail {

// No failure of the driver's or of the disk's comes out of it.
class ProgramSaver {
public:
    struct Destination {
        DiskCache cache;
        std::string key;
        std::string label;  // for the log
    };

    void save(const backend::Program& program, const Destination& destination);

    // PoCL (3.1) makes a kernel's machine code at its first launch, and a binary holds it only from then on.
    void save_once_run(const std::shared_ptr<WatchedProgram>& program, Destination destination);
    // Does those saves that are due.
    void save_launched();

private:
    struct Waiting {
        std::weak_ptr<WatchedProgram> program;
        Destination destination;
    };

    std::atomic<bool> has_waiting_ = false;
    std::atomic<std::chrono::nanoseconds::rep> nanoseconds_spent_ = 0;
    std::mutex mutex_;
    std::vector<Waiting> waiting_;
};

}  // namespace lamina::detail
