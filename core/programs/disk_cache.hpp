// A folder of compiled programs that processes share. Trouble with it is a miss, never an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/support/shared_caches.hpp"

namespace lamina::detail {

class DiskCache {
public:
    DiskCache(std::filesystem::path folder, std::uintmax_t capacity_bytes);

    // As LAMINA_CACHE_DIR, XDG_CACHE_HOME, HOME and LAMINA_CACHE_MIB have it. None if it is off or has no place.
    static std::optional<DiskCache> from_environment();

    const std::filesystem::path& folder() const { return folder_; }
    std::uintmax_t capacity_bytes() const { return capacity_bytes_; }

    // `key` holds everything that the bytes depend on. None if the entry is missing or damaged.
    std::optional<std::vector<std::byte>> find(std::string_view key) const;

    // Makes the folder if need be. False if nothing could be stored in it.
    bool is_writable() const;
    // Others see the whole entry or none of it. Then drops the entries used least recently, down to the capacity.
    void store(std::string_view key, std::span<const std::byte> bytes) const;

    // Of all that processes have stored in the folder.
    CacheCounts counts() const;
    void clear() const { shrink_to(0); }

private:
    std::filesystem::path path_of(std::string_view key) const;
    void shrink_to(std::uintmax_t bytes) const;

    std::filesystem::path folder_;
    std::uintmax_t capacity_bytes_;
};

}  // namespace lamina::detail
