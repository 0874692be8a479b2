// Keeps the two caches, and lets users inspect and clear them.
#include "fft/plan/plan_cache.hpp"

#include <utility>

#include <lamina/fft/one_shot.hpp>

#include "core/support/bounded_cache.hpp"

namespace lamina {
namespace {

struct PlanCaches {
    static constexpr std::size_t capacity = 64;

    detail::planner::BoundedCache<detail::PlanKey, void> one_shot{capacity};
    detail::planner::BoundedCache<std::pair<detail::FftEngine*, detail::Problem>, detail::EnginePlan> of_engines{
        capacity};
};

PlanCaches& plan_caches() {
    // Never destroyed: a driver may be gone by the time that static objects are.
    static auto& caches = *new PlanCaches;
    return caches;
}

}  // namespace

std::shared_ptr<const void> detail::find_or_make_plan(const PlanKey& key,
                                                      FunctionRef<std::shared_ptr<const void>()> make) {
    return plan_caches().one_shot.find_or_make(key, make);
}

std::shared_ptr<const detail::EnginePlan> detail::cached_engine_plan(FftEngine& engine, const Problem& problem) {
    return plan_caches().of_engines.find_or_make({&engine, problem}, [&] { return engine.plan(problem); });
}

fft::PlanCacheStats fft::plan_cache_stats() {
    const auto counts = plan_caches().one_shot.counts();
    return {counts.size, counts.capacity, counts.hits, counts.misses};
}

void fft::set_plan_cache_capacity(std::size_t plans) { plan_caches().one_shot.set_capacity(plans); }

void fft::clear_plan_cache() {
    plan_caches().one_shot.clear();
    plan_caches().of_engines.clear();
}

}  // namespace lamina
