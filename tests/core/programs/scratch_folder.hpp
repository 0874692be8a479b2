// An empty folder for one test, and a variable of the environment for one scope.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "core/support/environment.hpp"
#include "tests/support/catch.hpp"

namespace lamina::test {

class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = std::filesystem::temp_directory_path() / "lamina-test-XXXXXX";
        REQUIRE(mkdtemp(name.data()) != nullptr);
        path_ = name;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::permissions(path_, std::filesystem::perms::owner_all, ignored);
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }
    std::vector<std::filesystem::path> files() const { return {std::filesystem::directory_iterator(path_), {}}; }

private:
    std::filesystem::path path_;
};

class ScopedVariable {
public:
    // None unsets it.
    ScopedVariable(const char* name, const std::optional<std::string>& value)
        : name_(name), previous_(detail::environment(name)) {
        set(value);
    }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable() { set(previous_); }

    void set(const std::optional<std::string>& value) const {
        value ? setenv(name_, value->c_str(), 1) : unsetenv(name_);
    }

private:
    const char* name_;
    std::optional<std::string> previous_;
};

inline void flip_byte(const std::filesystem::path& path, std::streamoff position) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(position).get();
    file.seekp(position).put(static_cast<char>(~byte));
}

}  // namespace lamina::test
