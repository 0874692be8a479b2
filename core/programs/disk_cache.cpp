// An entry is a file named by the hash of its key. It holds a hash of that name and the bytes, then the bytes.
#include "core/programs/disk_cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <limits>
#include <memory>
#include <string>

#include "core/support/arithmetic.hpp"
#include "core/support/environment.hpp"
#include "core/support/log.hpp"

namespace lamina::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t default_capacity_mib = 256;
// Only files whose names hold it are ever removed, since the folder may be one that has other uses.
constexpr std::string_view entry_extension = ".lamina-kernel";

using Digest = std::array<unsigned char, sizeof(XXH128_canonical_t)>;
using OpenFile = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

Digest digest_of(std::span<const std::byte> bytes, XXH64_hash_t seed = 0) {
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed));
    return std::to_array(canonical.digest);
}

// It covers the key, so that a sound entry under another's name is not taken.
Digest seal_of(std::string_view key, std::span<const std::byte> bytes) {
    return digest_of(bytes, XXH3_64bits(key.data(), key.size()));
}

OpenFile as_stream(int descriptor, const char* mode) {
    OpenFile file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
    if (!file && descriptor >= 0) close(descriptor);
    return file;
}

// An entry is code that this process will run, so another user's is not taken.
bool is_trusted(const struct stat& status) {
    return S_ISREG(status.st_mode) && (status.st_uid == geteuid() || status.st_uid == 0);
}

std::uintmax_t capacity_from_environment() {
    std::uintmax_t capacity_mib = default_capacity_mib;
    if (const auto text = environment("LAMINA_CACHE_MIB")) {
        const char* end = text->data() + text->size();
        const auto parsed = std::from_chars(text->data(), end, capacity_mib);
        if (parsed.ec != std::errc{} || parsed.ptr != end) {
            capacity_mib = default_capacity_mib;
            log_line("LAMINA_CACHE_MIB is '", *text, "', which is not a whole number, so ", capacity_mib, " is used");
        }
    }
    return checked_product(capacity_mib, mebibyte).value_or(std::numeric_limits<std::uintmax_t>::max());
}

std::optional<fs::path> folder_from_environment() {
    if (const auto folder = environment("LAMINA_CACHE_DIR")) return *folder;
    // The XDG specification has a relative path ignored.
    if (const auto base = environment("XDG_CACHE_HOME"); base && base->starts_with('/'))
        return fs::path(*base) / "lamina";
    if (const auto home = environment("HOME")) return fs::path(*home) / ".cache" / "lamina";
    return std::nullopt;
}

void log_failure_to_write(const fs::path& path, std::error_code error) {
    log_line("cannot write to the kernel cache at ", path.string(), ": ", error.message());
}

std::error_code last_system_error() { return {errno, std::generic_category()}; }

struct EntryFile {
    fs::file_time_type last_used;
    std::uintmax_t bytes;
    fs::path path;
};

// Drafts count too, so one that a killed process left goes in its turn. Any file may vanish under another process.
std::vector<EntryFile> entry_files(const fs::path& folder) {
    std::vector<EntryFile> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
        if (entry->path().filename().string().find(entry_extension) == std::string::npos) continue;
        std::error_code gone;
        EntryFile file{entry->last_write_time(gone), entry->file_size(gone), entry->path()};
        if (!gone) files.push_back(std::move(file));
    }
    return files;
}

}  // namespace

DiskCache::DiskCache(fs::path folder, std::uintmax_t capacity_bytes)
    : folder_(std::move(folder)), capacity_bytes_(capacity_bytes) {}

std::optional<DiskCache> DiskCache::from_environment() {
    const auto folder = folder_from_environment();
    const std::uintmax_t capacity_bytes = capacity_from_environment();
    if (!folder || capacity_bytes == 0) return std::nullopt;
    return DiskCache(*folder, capacity_bytes);
}

fs::path DiskCache::path_of(std::string_view key) const {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string name;
    for (const unsigned char byte : digest_of(std::as_bytes(std::span(key))))
        name += {digits[byte / 16], digits[byte % 16]};
    return folder_ / name.append(entry_extension);
}

std::optional<std::vector<std::byte>> DiskCache::find(std::string_view key) const {
    const fs::path path = path_of(key);
    // Without O_NONBLOCK, a pipe of that name would be waited for.
    const OpenFile file = as_stream(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), "rb");
    struct stat status {};
    if (!file || fstat(fileno(file.get()), &status) != 0 || !is_trusted(status)) return std::nullopt;

    Digest seal{};
    if (const auto size = static_cast<std::uintmax_t>(status.st_size); size > seal.size() && size <= capacity_bytes_) {
        std::vector<std::byte> bytes(size - seal.size());
        if (std::fread(seal.data(), seal.size(), 1, file.get()) == 1 &&
            std::fread(bytes.data(), bytes.size(), 1, file.get()) == 1 && seal == seal_of(key, bytes)) {
            futimens(fileno(file.get()), nullptr);  // marks it as used, where the folder allows
            return bytes;
        }
    }
    log_line("ignored the damaged entry ", path.string(), " of the kernel cache");
    return std::nullopt;
}

bool DiskCache::is_writable() const {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (!error && faccessat(AT_FDCWD, folder_.c_str(), W_OK | X_OK, AT_EACCESS) != 0) error = last_system_error();
    if (error) log_failure_to_write(folder_, error);
    return !error;
}

void DiskCache::store(std::string_view key, std::span<const std::byte> bytes) const {
    const Digest seal = seal_of(key, bytes);
    if (bytes.empty() || seal.size() + bytes.size() > capacity_bytes_ || !is_writable()) return;

    // No fsync: an entry that a crash cuts short fails its check.
    const fs::path path = path_of(key);
    std::string draft = path.string() + ".XXXXXX";
    const OpenFile file = as_stream(mkostemp(draft.data(), O_CLOEXEC), "wb");
    const bool is_stored = file && std::fwrite(seal.data(), seal.size(), 1, file.get()) == 1 &&
                           std::fwrite(bytes.data(), bytes.size(), 1, file.get()) == 1 &&
                           std::fflush(file.get()) == 0 && std::rename(draft.c_str(), path.c_str()) == 0;
    if (!is_stored) {
        log_failure_to_write(path, last_system_error());
        if (file) unlink(draft.c_str());
    }
    shrink_to(capacity_bytes_);
}

CacheCounts DiskCache::counts() const {
    const std::vector<EntryFile> files = entry_files(folder_);
    CacheCounts counts{.entries = files.size(), .limits = {.bytes = capacity_bytes_}};
    for (const EntryFile& file : files) counts.bytes += file.bytes;
    return counts;
}

void DiskCache::shrink_to(std::uintmax_t bytes) const {
    std::vector<EntryFile> files = entry_files(folder_);
    std::ranges::sort(files, std::ranges::greater{}, &EntryFile::last_used);
    std::uintmax_t total_bytes = 0;
    for (const EntryFile& file : files) {
        total_bytes += file.bytes;
        std::error_code gone;
        if (total_bytes > bytes || bytes == 0) fs::remove(file.path, gone);
    }
}

}  // namespace lamina::detail
