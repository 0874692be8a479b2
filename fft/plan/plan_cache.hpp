// The process's two bounded caches: of the plans behind one-shot calls, and of the engines' plans behind all plans.
#pragma once

#include <memory>
#include <typeindex>

#include <lamina/detail/function_ref.hpp>

#include "fft/engines/engine.hpp"
#include "fft/planner/check.hpp"

namespace lamina::detail {

// Options::pool is no part of a key, and must be none of a cached plan, so that the cache keeps no pool alive.
struct PlanKey {
    const DeviceState* device;
    std::type_index plan_type;
    int variant;
    planner::Specification specification;

    bool operator==(const PlanKey&) const = default;
};

std::shared_ptr<const void> find_or_make_plan(const PlanKey& key, FunctionRef<std::shared_ptr<const void>()> make);

// `variant` tells apart plans of one type and specification, such as the types of cosine transform.
template <class Plan, class Make>
std::shared_ptr<const Plan> cached_plan(const DeviceState& device, const planner::Specification& specification,
                                        int variant, const Make& make) {
    return std::static_pointer_cast<const Plan>(
        find_or_make_plan({&device, typeid(Plan), variant, specification}, make));
}

// Shared between plans, so that a new one of a known layout builds nothing.
std::shared_ptr<const EnginePlan> cached_engine_plan(FftEngine& engine, const Problem& problem);

}  // namespace lamina::detail
