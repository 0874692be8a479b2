// Where each shared cache is, for the calls that span them all.
#include "core/support/shared_caches.hpp"

#include <atomic>

namespace lamina::detail {
namespace {

constinit std::array<std::atomic<AnyCache*>, shared_cache_terms.size()> shared_caches{};

}  // namespace

AnyCache* find_shared_cache(SharedCache which) { return shared_caches[static_cast<std::size_t>(which)]; }

void enrol_shared_cache(SharedCache which, AnyCache& cache) { shared_caches[static_cast<std::size_t>(which)] = &cache; }

}  // namespace lamina::detail
