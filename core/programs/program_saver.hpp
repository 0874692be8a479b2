// Puts programs in the cache on disk, each at the moment when its binary is worth most.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <vector>

#include "core/device/abilities/compiler.hpp"
#include "core/programs/disk_cache.hpp"

namespace lamina::detail {

// No failure of the driver's or of the disk's comes out of it.
class ProgramSaver {
public:
    struct Destination {
        DiskCache cache;
        std::string key;
        std::string label;  // for the log
    };

    // At once, or if a launch adds to the binary, at the first save_launched() after one has ended.
    void save_once_whole(const std::shared_ptr<backend::Program>& program, Destination destination);
    // Does those saves that are due.
    void save_launched();

private:
    struct Waiting {
        std::weak_ptr<backend::Program> program;
        Destination destination;
    };

    void save(const backend::Program& program, const Destination& destination);

    std::atomic<bool> has_waiting_ = false;
    std::atomic<std::chrono::nanoseconds::rep> nanoseconds_spent_ = 0;
    std::mutex mutex_;
    std::vector<Waiting> waiting_;
};

}  // namespace lamina::detail
