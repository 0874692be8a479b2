// Keeps the cache, and lets users inspect and clear it.
#include "fft/plan/plan_cache.hpp"

#include <lamina/detail/out_of_memory.hpp>
#include <lamina/fft/one_shot.hpp>

#include "core/support/bounded_cache.hpp"
#include "fft/engines/engines.hpp"

namespace lamina {
namespace {

auto& one_shot_plans() {
    return detail::shared_cache<detail::SharedCache::plans, detail::PlanKey, detail::CachedPlan>();
}

}  // namespace

std::shared_ptr<const detail::CachedPlan> detail::find_or_make_plan(
    const PlanKey& key, FunctionRef<std::shared_ptr<const CachedPlan>()> make) {
    return one_shot_plans().find_or_make(key, make);
}

fft::PlanCacheStats fft::plan_cache_stats() try {
    const auto counts = one_shot_plans().counts();
    return {counts.entries, counts.limits.entries, counts.hits, counts.misses};
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("fft::plan_cache_stats");
}

void fft::set_plan_cache_capacity(std::size_t plans) try {
    one_shot_plans().limit_entries(plans);
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("fft::set_plan_cache_capacity");
}

void fft::clear_plan_cache() try {
    one_shot_plans().clear();
    detail::clear_engine_plans();
} catch (const std::bad_alloc&) {
    detail::refuse_for_lack_of_memory("fft::clear_plan_cache");
}

}  // namespace lamina
