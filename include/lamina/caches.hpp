/// \file
/// Inspecting and emptying the caches that lamina keeps for the whole process.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace lamina {

/// Where a cache is kept.
enum class CachePlace {
    memory,  ///< In this process.
    disk,    ///< In a folder that later processes read too.
};

/// What one cache holds. Sizes that a driver does not tell are estimates.
struct CacheStats {
    /// `plans`, `engine_plans`, `programs`, `formulas`, `machine_code` or `disk`. Later releases may add more.
    std::string_view name;
    CachePlace place;         ///< Where it is kept.
    std::size_t entries;      ///< How many things it holds.
    std::size_t bytes;        ///< What they take. A table that two caches share counts in both.
    std::size_t limit_bytes;  ///< The most that it keeps.
};

/// Reports every cache, including those that are still empty.
std::vector<CacheStats> cache_stats();

/// Empties every cache, the one on disk too. It is safe on any thread, and while work is in flight. A live plan keeps
/// what it uses, and a pool's idle memory is for Pool::trim.
void clear_caches();

/// The same, for the caches in one place alone.
void clear_caches(CachePlace place);

}  // namespace lamina
