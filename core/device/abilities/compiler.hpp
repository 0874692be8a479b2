// The ability to build and launch kernels.
#pragma once

#include <string_view>
#include <variant>

#include <lamina/launch.hpp>

#include "core/device/backend.hpp"

namespace lamina::backend {

// A pointer to the start of a region, or the bytes of a value, which are copied at the launch.
// On OpenCL a region must start on the device's base alignment. So the library's own kernels take a whole allocation,
// and an offset as a value.
using Argument = std::variant<Region, std::span<const std::byte>>;

// What the driver knows of one of a kernel's parameters.
struct Parameter {
    std::optional<bool> is_pointer;
    std::optional<std::size_t> bytes;
    std::optional<bool> is_floating = {};  // of a scalar
    std::string type_name = {};            // of a value whose size the driver does not give
};

class Kernel : public Resource {
public:
    virtual KernelAttributes attributes() const = 0;
    // Without the one for dynamic shared memory, if the backend needs one. None if the driver cannot say.
    virtual std::optional<std::vector<Parameter>> parameters() const = 0;
    // Blocks that one multiprocessor runs at once. None unless Compiler::reports_occupancy().
    virtual std::optional<Index> active_blocks(Index /*threads*/, std::size_t /*shared_bytes*/) const { return {}; }
    virtual Index suggested_block_size(std::size_t shared_bytes) const = 0;

    virtual void launch(Queue& queue, const Launch& launch, std::span<const Argument> arguments) = 0;
};

// Outlives its kernels. Both are destroyed only once their launches have ended.
class Program : public Resource {
public:
    // Null if it has none of that name.
    virtual std::unique_ptr<Kernel> kernel(const std::string& name) = 0;
    // What Compiler::load takes.
    virtual std::vector<std::byte> binary() const = 0;
    // Whether a kernel's first launch compiles it further, and so adds to the binary. If so, has_run() tells from now
    // on whether such a launch has ended, without blocking.
    virtual bool watch_first_launch() { return false; }
    virtual bool has_run() const { return false; }
};

struct LaunchLimits {
    Size3 max_blocks;
    Size3 max_threads;
    Index max_threads_per_block = 0;
    std::size_t shared_bytes = 0;  // for each block
};

class Compiler : public Resource {
public:
    // The definitions that let one source serve every backend. docs/kernels.md lists them.
    virtual std::string_view prelude() const = 0;
    // Everything that a binary depends on but its source: the device, the driver, the compiler and its options.
    virtual std::string identity() const = 0;
    virtual LaunchLimits limits() const = 0;
    virtual bool reports_occupancy() const { return false; }

    // Takes the source as it is, with no prelude. Throws CompileError with the log.
    virtual std::unique_ptr<Program> compile(const std::string& source) = 0;
    virtual std::unique_ptr<Program> load(std::span<const std::byte> binary) = 0;
};

}  // namespace lamina::backend
