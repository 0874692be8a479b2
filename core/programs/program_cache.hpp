// Compiling a device's programs once: in this process, and through the cache on disk in all that follow.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "core/device/abilities/compiler.hpp"
#include "core/programs/program_saver.hpp"

namespace lamina::detail {

class ProgramCache {
public:
    explicit ProgramCache(backend::Device& device) : device_(device) {}

    // A program that the caller owns, from a source that is complete as it stands. `label` names it in the log.
    std::shared_ptr<backend::Program> build(const std::string& source, std::string_view label);

    // One of the library's own kernels, kept for the life of the process. The source gets the backend's prelude.
    backend::Kernel& kernel(std::string_view source, std::string_view name);

    // Saves the programs that were waiting for their first launch to end. That may take the driver a while, so it is
    // for calls that block anyway, and never for a destructor, which may run after the driver's compiler has gone.
    void save_launched() { saver_.save_launched(); }

    KernelStats stats() const { return {compiled_, loaded_}; }

private:
    struct Entry {
        std::mutex mutex;
        std::shared_ptr<backend::Program> program;
        std::map<std::string, std::unique_ptr<backend::Kernel>, std::less<>> kernels;
    };

    Entry& entry_for(std::string_view source);
    std::unique_ptr<backend::Program> compile(const std::string& source, std::string_view label);
    std::unique_ptr<backend::Program> load(const ProgramSaver::Destination& place);

    backend::Device& device_;
    std::mutex mutex_;
    std::map<std::string, Entry, std::less<>> entries_;
    ProgramSaver saver_;
    std::atomic<std::size_t> compiled_ = 0;
    std::atomic<std::size_t> loaded_ = 0;
};

// A kernel argument that is passed by value. It must live until the launch.
template <class T>
backend::Argument by_value(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

}  // namespace lamina::detail
