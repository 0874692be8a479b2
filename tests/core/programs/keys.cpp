// When a program is taken from the cache, on a made-up device.
#include <lamina/errors.hpp>

#include "core/programs/program_cache.hpp"
#include "tests/core/programs/scratch_folder.hpp"

namespace lamina::test {
namespace {

class EmptyProgram final : public backend::Program {
public:
    std::unique_ptr<backend::Kernel> kernel(const std::string& /*name*/) override { return nullptr; }
    std::vector<std::byte> binary() const override { return {std::byte{1}}; }
};

class MadeUpDevice final : public backend::Device, public backend::Compiler {
public:
    // Whether a new process would compile it.
    bool compiles(const std::string& source) {
        detail::ProgramCache programs(*this);
        REQUIRE(programs.build(source, "a program") != nullptr);
        REQUIRE(programs.stats().compiled + programs.stats().loaded == 1);
        return programs.stats().compiled == 1;
    }

    std::string driver_version = "1.0";
    bool refuses_binaries = false;

private:
    const DeviceInfo& info() const override { return info_; }
    backend::Traits traits() const override { return {}; }
    backend::Abilities abilities() override { return {.compiler = this}; }
    std::unique_ptr<backend::Memory> allocate(std::size_t /*bytes*/, MemoryKind /*kind*/) override { return nullptr; }
    std::unique_ptr<backend::Queue> make_queue() override { return nullptr; }
    std::optional<std::size_t> free_memory_bytes() override { return std::nullopt; }

    std::string_view prelude() const override { return {}; }
    std::string identity() const override { return driver_version; }
    backend::LaunchLimits limits() const override { return {}; }
    bool reports_occupancy() const override { return false; }
    std::unique_ptr<backend::Program> compile(const std::string& /*source*/) override {
        return std::make_unique<EmptyProgram>();
    }
    std::unique_ptr<backend::Program> load(std::span<const std::byte> /*binary*/) override {
        if (refuses_binaries) throw BackendError("an invalid binary");
        return std::make_unique<EmptyProgram>();
    }

    DeviceInfo info_{};
    ScratchFolder folder_;
    ScopedVariable place_{"LAMINA_CACHE_DIR", folder_.path()};
    ScopedVariable size_{"LAMINA_CACHE_MIB", "1"};
};

}  // namespace

TEST_CASE("another source or another version of the driver has an entry of its own") {
    MadeUpDevice device;
    CHECK(device.compiles("one"));
    CHECK_FALSE(device.compiles("one"));
    CHECK(device.compiles("two"));
    device.driver_version = "1.1";
    CHECK(device.compiles("one"));
    device.driver_version = "1.0";
    CHECK_FALSE(device.compiles("one"));
}

TEST_CASE("a sound entry that the driver refuses is compiled again") {
    MadeUpDevice device;
    CHECK(device.compiles("one"));
    device.refuses_binaries = true;
    CHECK(device.compiles("one"));
}

TEST_CASE("a source that includes a file, which may have changed, is always compiled") {
    MadeUpDevice device;
    for (const char* source : {"#include \"mine.h\"", "#define A\n #  include <mine.h>"}) {
        CHECK(device.compiles(source));
        CHECK(device.compiles(source));
    }
}

}  // namespace lamina::test
