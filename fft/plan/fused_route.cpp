// Weighs an engine that fuses against a preferred one that needs passes for the formulas.
#include "fft/plan/fused_route.hpp"

#include "core/support/log.hpp"
#include "core/support/message.hpp"
#include "fft/planner/route.hpp"

namespace lamina::detail {
namespace {

// None if the engine would have to stage or compose as well.
std::optional<Index> passes_without_fusing(const FusedProblem& problem, const FftEngine& engine) {
    Problem packed = packed_problem(problem);
    Index passes = (problem.load.plain_array ? 0 : 1) + (problem.store.plain_array ? 0 : 1);
    if (packed.scale != 1 && !engine.applies_scale()) {
        packed.scale = 1;
        ++passes;
    }
    return engine.declines(packed) ? std::nullopt : std::optional(passes + engine.estimate(packed).passes);
}

}  // namespace

FusedRoute route_fused(const FusedProblem& problem, std::span<FftEngine* const> engines) {
    FusedRoute route;
    std::optional<Index> separate_passes;
    for (FftEngine* engine : engines) {
        if (const auto objection = engine->declines_to_fuse(problem)) {
            planner::add_clause(route.reason, message(engine->id(), " does not fuse: ", *objection));
            if (!separate_passes) separate_passes = passes_without_fusing(problem, *engine);
            continue;
        }
        const Index passes = engine->estimate(packed_problem(problem)).passes;
        if (separate_passes && *separate_passes < passes) {
            planner::add_clause(route.reason, message(engine->id(), " would fuse, but in ", passes, " passes against ",
                                                      *separate_passes));
            continue;
        }
        try {
            route.plan = engine->plan_fused(problem);
            route.engine = engine->id();
            break;
        } catch (const OutOfMemory&) {
            throw;  // which may pass, so it must not settle the route
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            planner::add_clause(route.reason, message(engine->id(), " failed to fuse: ", error.what()));
            log_line(engine->id(), " failed to fuse: ", error.what());
        }
    }
    return route;
}

}  // namespace lamina::detail
