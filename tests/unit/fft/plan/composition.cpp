// Real engines take nearly everything, so here one is made picky, and what routing then composes is run and checked.
#include "core/device/device_state.hpp"
#include "fft/engines/engines.hpp"
#include "fft/plan/plan.hpp"
#include "tests/support/fft/random_transforms.hpp"
#include "tests/unit/fft/planner/picky_engine.hpp"

namespace lamina::test {
namespace {

void check_composed(const Dislikes& dislikes) {
    const Device device = each_device();
    SKIP_UNLESS(device.supports(Ability::kernels), "kernels");
    detail::DeviceState& state = detail::state_of(device, "test");
    detail::FftEngine* worker = detail::engines_of(state).front();
    PickyEngine picky(worker->id(), dislikes, worker);

    const auto make_plan = [&](detail::SignalType type, const Shape& shape, const fft::Options& options) {
        return std::make_shared<const detail::PlanState>("test", state,
                                                         detail::planner::specify("test", type, shape, options),
                                                         options.pool, std::array<detail::FftEngine*, 1>{&picky});
    };
    const EngineSubject subject{device, picky.id(), Queue(device), make_plan};
    check_random_transforms(subject, {.count = subject.compiles_kernels() ? 10 : 150,
                                      .lengths = {1, 2, 3, 4, 7, 8, 33, 40, 149},
                                      .most_rank = 5,
                                      .most_elements = 4000});
    // The cache knows an engine by its address.
    fft::clear_plan_cache();
}

}  // namespace

TEST_CASE("transforms are right from an engine that takes one axis and one batch loop, and does not scale") {
    check_composed({.most_axes = 1, .most_batch_loops = 1, .scaling = true});
}

TEST_CASE("transforms are right from an engine that needs plain strides and destroys spectra") {
    check_composed(
        {.most_axes = 3, .most_batch_loops = 2, .strides = true, .misalignment = true, .keeping_input = true});
}

TEST_CASE("transforms are right from an engine that takes only what every engine must") {
    check_composed({.most_axes = 1,
                    .most_batch_loops = 1,
                    .strides = true,
                    .misalignment = true,
                    .real_data = true,
                    .other_lengths = true,
                    .scaling = true});
}

}  // namespace lamina::test
