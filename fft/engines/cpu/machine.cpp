// Asks the system for the sizes of the caches.
#include "fft/engines/cpu/machine.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/support/once.hpp"

namespace lamina::detail::cpu {
namespace {

struct CacheSizes {
    Index core_bytes = mebibyte;
    Index shared_bytes = 16 * mebibyte;
};

CacheSizes ask_cache_sizes() {
    CacheSizes sizes;
#ifdef _SC_LEVEL3_CACHE_SIZE
    // A server reports the cache of a whole socket, of which a few cores get only a part.
    constexpr Index largest_share = 32 * mebibyte;
    if (const Index bytes = sysconf(_SC_LEVEL2_CACHE_SIZE); bytes > 0) sizes.core_bytes = bytes;
    if (const Index bytes = sysconf(_SC_LEVEL3_CACHE_SIZE); bytes > 0)
        sizes.shared_bytes = std::min(bytes, largest_share);
#endif
    return sizes;
}

const CacheSizes& cache_sizes() {
    return made_once([] { return ask_cache_sizes(); });
}

}  // namespace

Index core_cache_bytes() { return cache_sizes().core_bytes; }

Residence residence_of(Index bytes) {
    const CacheSizes& sizes = cache_sizes();
    if (bytes <= sizes.core_bytes) return Residence::core_cache;
    if (bytes <= sizes.shared_bytes * 3 / 8) return Residence::shared_cache;
    return bytes <= sizes.shared_bytes ? Residence::partly_memory : Residence::memory;
}

}  // namespace lamina::detail::cpu
