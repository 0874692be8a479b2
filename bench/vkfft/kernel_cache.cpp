// How much sooner a process gets its first result from the kernel cache, with the driver's own cache off.
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "bench/support/comparison.hpp"

namespace lamina::bench {
namespace {

// Runs bench-first-result, which lies beside this program, with caches in a temporary folder.
class FirstResult {
public:
    explicit FirstResult(const Device& device) : device_(device) {
        std::string name = std::filesystem::temp_directory_path() / "lamina-bench-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
        caches_ = name;
    }
    FirstResult(const FirstResult&) = delete;
    FirstResult& operator=(const FirstResult&) = delete;
    ~FirstResult() {
        std::error_code ignored;
        std::filesystem::remove_all(caches_, ignored);
    }

    // The time is that of the whole process. PoCL leaves files even with its cache off, so those go first.
    void run(const std::string& cache_mib) const {
        std::filesystem::remove_all(caches_ / "driver");
        const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("bench-first-result");
        const std::string command =
            "POCL_KERNEL_CACHE=0 CUDA_CACHE_DISABLE=1 POCL_CACHE_DIR=" + shell_word(caches_ / "driver") +
            " LAMINA_CACHE_DIR=" + shell_word(caches_ / "lamina") + " LAMINA_CACHE_MIB=" + cache_mib +
            " LAMINA_DEVICE=" + device_.info().id + " " + shell_word(program);
        if (std::system(command.c_str()) != 0) throw std::runtime_error("this failed: " + command);
    }

private:
    static std::string shell_word(const std::filesystem::path& path) {
        std::string word = "'";
        for (const char letter : path.string()) word += letter == '\'' ? "'\\''" : std::string{letter};
        return word + "'";
    }

    Device device_;
    std::filesystem::path caches_;
};

std::optional<Contestants> first_results(const Device& device) {
    if (!device.supports(Ability::kernels)) return std::nullopt;
    const auto process = std::make_shared<const FirstResult>(device);
    process->run("16");
    return Contestants{[=] { process->run("16"); }, [=] { process->run("0"); }};
}

const bool added_first_result =
    compare({"vkfft/a second process's first f32 64^3 real transform", "a process with no cache", 0.1, first_results});

}  // namespace
}  // namespace lamina::bench
