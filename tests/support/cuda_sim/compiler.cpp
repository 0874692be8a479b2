// Calls the real NVRTC, and remembers what it said.
#include "tests/support/cuda_sim/compiler.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <optional>

#include <xxhash.h>

#include "core/support/environment.hpp"

// Present under LeakSanitizer. NVRTC never frees some of its tables.
[[gnu::weak]] void pause_leak_check() __asm__("__lsan_disable");
[[gnu::weak]] void resume_leak_check() __asm__("__lsan_enable");

namespace cuda_sim {
namespace {

#define REAL(name) reinterpret_cast<decltype(&::name)>(dlsym(library, #name))

Verdict ask_nvrtc(const std::string& source, const std::string& name, const std::vector<std::string>& options) {
    static void* const library = dlopen(LAMINA_SIM_REAL_NVRTC, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return {NVRTC_ERROR_INTERNAL_ERROR, "cannot load " LAMINA_SIM_REAL_NVRTC, ""};

    std::vector<const char*> arguments;
    arguments.reserve(options.size());
    for (const std::string& option : options) arguments.push_back(option.c_str());
    nvrtcProgram program = nullptr;
    const auto text = [&](auto get_size, auto get_text) {
        std::size_t bytes = 0;
        if (get_size(program, &bytes) != NVRTC_SUCCESS || bytes == 0) return std::string();
        std::string result(bytes - 1, ' ');
        get_text(program, result.data());
        std::erase(result, '\0');  // ptxas's part of a log has some, and they would end a field of the cache's file
        return result;
    };

    Verdict verdict;
    verdict.result = REAL(nvrtcCreateProgram)(&program, source.c_str(), name.c_str(), 0, nullptr, nullptr);
    if (verdict.result != NVRTC_SUCCESS) return verdict;
    verdict.result = REAL(nvrtcCompileProgram)(program, static_cast<int>(arguments.size()), arguments.data());
    verdict.log = text(REAL(nvrtcGetProgramLogSize), REAL(nvrtcGetProgramLog));
    verdict.ptx = text(REAL(nvrtcGetPTXSize), REAL(nvrtcGetPTX));
    REAL(nvrtcDestroyProgram)(&program);
    return verdict;
}

#undef REAL

std::filesystem::path cache_file(const std::string& request) {
    const XXH128_hash_t hash = XXH3_128bits(request.data(), request.size());
    const std::filesystem::path folder =
        lamina::detail::environment("LAMINA_SIM_CACHE").value_or(LAMINA_SIM_DEFAULT_CACHE);
    return folder / (std::to_string(hash.high64) + "-" + std::to_string(hash.low64) + ".ptx");
}

// A file holds the PTX, the log and the result, each ended by a zero byte.

std::optional<Verdict> recall(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    Verdict verdict;
    std::string result;
    for (std::string* part : {&verdict.ptx, &verdict.log, &result}) std::getline(file, *part, '\0');
    if (!file.good()) return std::nullopt;
    verdict.result = static_cast<nvrtcResult>(std::stoi(result));
    return verdict;
}

// A cache that cannot be written only costs time.
void remember(const std::filesystem::path& path, const Verdict& verdict) {
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    const std::string draft = path.string() + "." + std::to_string(gettid());
    std::ofstream(draft, std::ios::binary)
        << verdict.ptx << '\0' << verdict.log << '\0' << std::to_string(verdict.result) << '\0';
    std::filesystem::rename(draft, path, ignored);
}

}  // namespace

Verdict compile_to_ptx(const std::string& source, const std::string& name, const std::vector<std::string>& options) {
    std::string request = std::to_string(CUDA_VERSION) + '\0' + name + '\0' + source;
    for (const std::string& option : options) request += '\0' + option;
    const std::filesystem::path path = cache_file(request);
    if (std::optional<Verdict> known = recall(path)) return *known;

    if (&pause_leak_check != nullptr) pause_leak_check();
    Verdict verdict = ask_nvrtc(source, name, options);
    if (&resume_leak_check != nullptr) resume_leak_check();
    if (verdict.result == NVRTC_SUCCESS || verdict.result == NVRTC_ERROR_COMPILATION) remember(path, verdict);
    return verdict;
}

}  // namespace cuda_sim
