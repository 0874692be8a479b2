// Builds each stage of a fused problem, and runs them all as one task on a queue.
#include "fft/engines/cpu/fused/plan.hpp"

#include <algorithm>

#include "core/support/threads.hpp"
#include "fft/engines/cpu/fused/blocks.hpp"
#include "fft/engines/cpu/subplans/row_subplans.hpp"
#include "fft/engines/cpu/tables.hpp"
#include "fft/engines/cpu/transform.hpp"

namespace lamina::detail::cpu {
namespace {

// A stage is blocks, a plain transform, or else a formula alone, which needs no plan.
struct BuiltStage {
    std::unique_ptr<const Blocks> blocks;
    std::unique_ptr<const Transform> transform;
};

// What work in flight needs of a plan.
struct BuiltStages {
    Stages stages;
    std::vector<BuiltStage> built;
    Index pooled_bytes = 0;  // the arrays in scratch, and then the scratch of the plain transforms that need much
};

// A thread's panels come from the heap, like the buffers of its blocks. A copy of a long row comes from the pool.
bool is_pooled(const Transform& transform) {
    return static_cast<Index>(transform.scratch_bytes()) > transform.most_workers() * tuning::largest_fused_block_bytes;
}

BuiltStage build_stage(const FusedProblem& problem, const Stage& stage, Residence residence, CostModel& costs) {
    if (stage.work == Stage::Work::formula) return {};
    if (stage.has_formula()) return {std::make_unique<Blocks>(problem, stage, residence, costs), nullptr};
    if (stage.work != Stage::Work::unfold) {
        return {nullptr, std::make_unique<Transform>(task_of(problem, stage, stage.dimensions, stage.from, stage.to),
                                                     residence)};
    }
    const auto unfold = problem.precision == Precision::f32 ? RowSubplans<float>::unfold : RowSubplans<double>::unfold;
    return {nullptr,
            std::make_unique<Transform>(unfold(stage.dimensions.back().length, problem.direction, stage.scale, {}))};
}

Index footprint_of(const FusedProblem& problem) {
    const auto bytes = [&](Side side) {
        return element_count(problem.shape_of(side)) * expressions::size_of(problem.type_of(side));
    };
    return bytes(Side::output) + (problem.in_place ? 0 : bytes(Side::input));
}

// One call. It takes all its memory when it is made, so that running cannot fail.
class FusedTask {
public:
    FusedTask(std::shared_ptr<const BuiltStages> plan, const FusedProblem& problem)
        : plan_(std::move(plan)), origins_(problem.arrays.size()) {
        const int threads = std::min(thread_count(), Team::most_workers);
        Index bytes = 0;
        for (std::size_t at = 0; at < plan_->built.size(); ++at) {
            const Stage& stage = plan_->stages.in_order[at];
            const auto& [blocks, transform] = plan_->built[at];
            Prepared& prepared = prepared_.emplace_back();
            if (blocks) {
                prepared.workers = blocks->workers(threads);
                prepared.formulas = blocks->prepare(problem, prepared.workers);
                bytes = std::max(bytes, prepared.workers * blocks->worker_bytes());
            } else if (!transform) {
                const bool loads = stage.from == Stage::formula;
                prepared.alone =
                    std::make_unique<FormulaPass>(problem, loads ? Side::input : Side::output, stage.dimensions,
                                                  loads ? stage.to : stage.from, threads);
            } else if (!is_pooled(*transform)) {
                bytes = std::max(bytes, static_cast<Index>(transform->scratch_bytes()));
            }
        }
        memory_ = std::make_unique_for_overwrite<std::byte[]>(bytes + cache_line_bytes);
        corners_.resize(origins_.size() + plan_->stages.scratch_offsets.size());
    }

    void set_origin(std::size_t array, std::size_t origin) { origins_[array] = origin; }

    // The regions are those of the problem's arrays, and then the scratch.
    void run(std::span<std::byte* const> regions) noexcept {
        const Stages& stages = plan_->stages;
        std::byte* scratch = regions.back();
        Index items = 1;
        for (const Dimension& dimension : stages.items) items *= dimension.length;
        for (Index item = 0; item < items; ++item) {
            for (std::size_t array = 0; array < corners_.size(); ++array) {
                corners_[array] = array < origins_.size() ? regions[array] + origins_[array]
                                                          : scratch + stages.scratch_offsets[array - origins_.size()];
                Index rest = item;
                for (auto loop = stages.items.rbegin(); loop != stages.items.rend(); rest /= loop++->length) {
                    corners_[array] = displaced(corners_[array], rest % loop->length * loop->strides[array]);
                }
            }
            for (std::size_t at = 0; at < prepared_.size(); ++at) run_stage(at, scratch + stages.scratch_bytes);
        }
    }

private:
    struct Prepared {
        int workers = 1;
        std::unique_ptr<Blocks::Formulas> formulas;
        std::unique_ptr<FormulaPass> alone;
    };

    void run_stage(std::size_t at, std::byte* pooled) {
        const Stage& stage = plan_->stages.in_order[at];
        const auto& [blocks, transform] = plan_->built[at];
        std::byte* memory = memory_.get() + -reinterpret_cast<std::uintptr_t>(memory_.get()) % cache_line_bytes;
        if (blocks) return blocks->run(*prepared_[at].formulas, corners_, memory, prepared_[at].workers);
        if (!transform) return prepared_[at].alone->run_together(corners_);
        transform->run(corners_[stage.from], corners_[stage.to], is_pooled(*transform) ? pooled : memory);
    }

    std::shared_ptr<const BuiltStages> plan_;
    std::vector<Prepared> prepared_;
    std::vector<std::size_t> origins_;
    std::vector<std::byte*> corners_;
    std::unique_ptr<std::byte[]> memory_;
};

class StagedPlan final : public FusedPlan {
public:
    StagedPlan(const FusedProblem& problem, backend::HostExecution& execution) : execution_(execution) {
        const TableTally tally;
        CostModel costs(problem.precision);
        auto plan = std::make_shared<BuiltStages>(BuiltStages{stages_of(problem, costs), {}});
        Index transform_bytes = 0;
        for (const Stage& stage : plan->stages.in_order) {
            const auto& transform =
                plan->built.emplace_back(build_stage(problem, stage, residence_of(footprint_of(problem)), costs))
                    .transform;
            if (transform && is_pooled(*transform)) {
                transform_bytes = std::max(transform_bytes, static_cast<Index>(transform->scratch_bytes()));
            }
        }
        plan->pooled_bytes = plan->stages.scratch_bytes + transform_bytes;
        plan_ = std::move(plan);
        bytes_ = tally.bytes();
    }

    std::size_t scratch_bytes() const override { return static_cast<std::size_t>(plan_->pooled_bytes); }
    Effort effort() const override { return {.launches = 1, .passes = std::ssize(plan_->built)}; }
    std::size_t bytes() const override { return bytes_; }

    void run(const Queue& queue, const FusedProblem& problem, std::span<const View> arrays,
             const Buffer& scratch) const override {
        const auto task = std::make_shared<FusedTask>(plan_, problem);
        Submission submission(queue);
        std::vector<backend::Region> regions;
        for (const Operand& operand : touch_arrays(submission, problem, arrays)) {
            task->set_origin(regions.size(), operand.origin);
            regions.push_back(operand.region);
        }
        regions.push_back(scratch ? submission.writes(scratch).region : backend::Region{});
        execution_.run(submission.queue(), regions,
                       [task](std::span<std::byte* const> addresses) { task->run(addresses); });
    }

private:
    std::shared_ptr<const BuiltStages> plan_;
    backend::HostExecution& execution_;
    std::size_t bytes_;
};

}  // namespace

std::shared_ptr<const FusedPlan> make_fused_plan(const FusedProblem& problem, backend::HostExecution& execution) {
    return std::make_shared<StagedPlan>(problem, execution);
}

}  // namespace lamina::detail::cpu
