// The kernel cache as whole processes meet it, on each device.
#include <cstdio>

#include "tests/core/programs/scratch_folder.hpp"
#include "tests/support/subjects.hpp"

namespace lamina::test {
namespace {

constexpr std::string_view all_compiled = "2 compiled, 0 loaded";
constexpr std::string_view all_loaded = "0 compiled, 2 loaded";

// Starts job.cpp.
class JobProcess {
public:
    JobProcess(const Device& device, const std::filesystem::path& cache, const std::string& settings = {}) {
        const std::string command = "LAMINA_LOG=1 LAMINA_CACHE_MIB= LAMINA_DEVICE=" + device.info().id +
                                    " LAMINA_CACHE_DIR='" + cache.string() + "' " + settings + " '" LAMINA_JOB "' 2>&1";
        pipe_ = popen(command.c_str(), "r");
        REQUIRE(pipe_ != nullptr);
    }

    // Waits for it, and checks that its answer was right and that it printed the phrases.
    void check_says(std::initializer_list<std::string_view> phrases) const {
        std::string output;
        for (int letter = 0; (letter = std::fgetc(pipe_)) != EOF;) output += static_cast<char>(letter);
        INFO(output);
        CHECK(pclose(pipe_) == 0);
        check_mentions(output, phrases);
    }

private:
    std::FILE* pipe_;
};

}  // namespace

TEST_CASE("a second process compiles nothing, and rebuilds entries that are cut short or garbled") {
    const Device device = each_device();
    const ScratchFolder cache;
    JobProcess(device, cache.path()).check_says({all_compiled, "lamina: compiled VkFFT_main"});
    JobProcess(device, cache.path()).check_says({all_loaded, "lamina: loaded VkFFT_main"});

    const auto entries = cache.files();
    REQUIRE(entries.size() == 2);
    std::filesystem::resize_file(entries[0], std::filesystem::file_size(entries[0]) / 2);
    flip_byte(entries[1], 100);
    JobProcess(device, cache.path()).check_says({all_compiled, "damaged"});
    JobProcess(device, cache.path()).check_says({all_loaded});
}

TEST_CASE("a folder that cannot be written costs only time") {
    const Device device = each_device();
    const ScratchFolder cache;
    std::ofstream(cache.path() / "file") << "not a folder";
    // Not even root can write in these.
    for (const std::filesystem::path& folder : {cache.path() / "file" / "cache", std::filesystem::path("/proc/self")}) {
        JobProcess(device, folder).check_says({all_compiled, "cannot write to the kernel cache"});
    }

    JobProcess(device, cache.path()).check_says({all_compiled});
    std::filesystem::permissions(cache.path(), std::filesystem::perms::owner_write,
                                 std::filesystem::perm_options::remove);
    JobProcess(device, cache.path()).check_says({all_loaded});
}

TEST_CASE("a cache that is turned off writes nothing") {
    const ScratchFolder cache;
    JobProcess(each_device(), cache.path(), "LAMINA_CACHE_MIB=0").check_says({all_compiled});
    CHECK(cache.files().empty());
}

TEST_CASE("processes can fill the cache at once, and read it at once, with the driver's own cache off") {
    const Device device = each_device();
    const ScratchFolder cache;
    const ScratchFolder drivers_files;
    const std::string settings = "POCL_KERNEL_CACHE=0 POCL_CACHE_DIR='" + drivers_files.path().string() + "'";
    for (const std::string_view phrase : {std::string_view("compiled"), all_loaded}) {
        const JobProcess first(device, cache.path(), settings);
        JobProcess(device, cache.path(), settings).check_says({phrase});
        first.check_says({phrase});
    }
    CHECK(cache.files().size() == 2);
}

}  // namespace lamina::test
