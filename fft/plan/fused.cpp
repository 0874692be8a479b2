// The way that a call with formulas takes: fused by an engine, or else as passes round a plain transform.
#include <algorithm>

#include <lamina/errors.hpp>

#include "core/memory/pool_state.hpp"
#include "core/memory/views.hpp"
#include "core/queue/queue_state.hpp"
#include "core/support/log.hpp"
#include "fft/plan/fused_operands.hpp"
#include "fft/plan/operands.hpp"
#include "fft/plan/plan.hpp"

namespace lamina::detail {

class PlanState::Fusion {
public:
    Fusion(const PlanState& plan, const FusedCall& call)
        : plan_(plan), call_(call), output_(call.output.view), formulas_(call, plan.specification_, plan.device_) {
        if (is_plain() || has_no_elements(output_)) return;
        reason_ = obstacle();
        if (!reason_.empty()) return;
        const FusedProblem& problem = operands_.emplace(call, formulas_, plan.specification_).problem();
        route_ = plan.fused_routes_.find_or_make(fingerprint(problem), [&] {
            return build_with_room(plan.device_,
                                   [&] { return std::make_shared<FusedRoute>(route_fused(problem, plan.engines_)); });
        });
        reason_ = route_->reason;
        if (!is_fused()) return;
        for (const Side side : {Side::input, Side::output}) {
            if (const std::string& because = operands_->staged_because(side); !because.empty()) {
                note_staging(side == Side::input ? "an array of the input" : "an array of the map", because);
            }
        }
    }

    void run(const Queue& queue) {
        if (has_no_elements(output_)) return;
        if (!is_fused()) return run_separately(queue);
        const std::size_t bytes = route_->plan->scratch_bytes();
        const Buffer scratch = bytes == 0 ? Buffer{}
                                          : PoolState::allocate_for(Access::state(formulas_.pool()), bytes,
                                                                    state_of(queue, call_.operation).timeline());
        operands_->run(queue, formulas_.pool(), [&](std::span<const View> arrays) {
            route_->plan->run(queue, operands_->problem(), arrays, scratch);
        });
    }

    fft::Explanation explain() {
        if (has_no_elements(output_))
            return {plan_.engines_.front()->id(), fft::Route::direct, fft::Route::direct, 0, {}};
        if (!is_fused()) return explain_separately();
        const auto route_of = [&](Side side) {
            return operands_->staged_because(side).empty() ? fft::Route::direct : fft::Route::staged;
        };
        const Effort effort = route_->plan->effort();
        const Index staged = (route_of(Side::input) == fft::Route::staged ? 1 : 0) +
                             (route_of(Side::output) == fft::Route::staged ? 1 : 0);
        return {.engine = route_->engine,
                .input = route_of(Side::input),
                .output = route_of(Side::output),
                .scratch_bytes = route_->plan->scratch_bytes() + operands_->scratch_bytes(),
                .reason = reason_,
                .launches = static_cast<std::size_t>(effort.launches + operands_->copies()),
                .passes = static_cast<std::size_t>(effort.passes + staged),
                .input_is_fused = formulas_.plain_input() == nullptr,
                .output_is_fused = !formulas_.is_output_plain()};
    }

private:
    // The two arrays of the plain transform, when the formulas run as passes of their own.
    struct Separate {
        View source;
        View result;
        bool loads = false;
        std::size_t source_bytes = 0;  // of scratch
        std::size_t result_bytes = 0;
    };

    bool is_plain() const { return formulas_.plain_input() != nullptr && formulas_.is_output_plain(); }
    bool is_fused() const { return route_ && route_->plan; }

    // What keeps every engine from fusing. Empty if nothing does.
    std::string obstacle() const {
        const planner::Specification& specification = plan_.specification_;
        const auto is_one_point = [&](Index axis) { return specification.signal_shape[axis] == 1; };
        if (specification.is_real ? is_one_point(specification.axes[-1])
                                  : std::ranges::all_of(specification.axes, is_one_point)) {
            return "nothing is fused into a transform of one point";
        }
        if (formulas_.has_awkward_table(output_)) {
            return "nothing is fused, as an array of take() lies on the output, is empty, or is reached only by "
                   "transfers";
        }
        if (is_device_visible(output_)) return {};
        return "nothing is fused, as only transfers reach the output's kind of memory on this device";
    }

    void note_staging(std::string_view what, const std::string& because) {
        const std::string clause = message(what, " is staged because ", because);
        if (!plan_.specification_.allow_staging) {
            fail<Unsupported>(call_.operation, "Options::allow_staging is false, but ", clause);
        }
        log_line(call_.operation, " on ", plan_.device_.info().id, ": ", clause);
        planner::add_clause(reason_, clause);
    }

    View scratch(const Shape& shape, NumberType type, std::size_t& bytes) const {
        const Index size = expressions::size_of(type);
        bytes = static_cast<std::size_t>(element_count(shape) * size);
        return allocate_view(formulas_.pool(), shape, {size, expressions::traits_of(type).part_size});
    }

    Separate separate() {
        const planner::Specification& specification = plan_.specification_;
        const View* plain = formulas_.plain_input();
        Separate arrays;
        arrays.loads = plain == nullptr || (specification.overwrite_input && formulas_.map_reads(*plain));
        const bool result_is_output =
            formulas_.is_output_plain() || (call_.output.type == formulas_.bin_type() && !formulas_.map_reads(output_));
        const std::string because = message("its formula runs as a pass of its own (", reason_, ")");
        if (!result_is_output) note_staging("the output", because);
        if (arrays.loads && specification.is_real) note_staging("the input", because);

        arrays.result =
            result_is_output ? output_ : scratch(output_.layout.shape, formulas_.bin_type(), arrays.result_bytes);
        if (!arrays.loads) {
            arrays.source = *plain;
        } else if (specification.is_real) {
            arrays.source =
                scratch(specification.input_shape(call_.direction), formulas_.input_type(), arrays.source_bytes);
        } else {
            arrays.source = arrays.result;
        }
        return arrays;
    }

    void run_separately(const Queue& queue) {
        const Separate arrays = separate();
        const std::optional<Pool> pool = formulas_.pool();
        const TransformCall transform{call_.operation, call_.direction, arrays.source, arrays.result, pool};
        // Built first, so that a refusal changes no array.
        const auto runner = plan_.runner_for(transform);
        if (arrays.loads) assign_view(queue, {arrays.source, formulas_.input_type()}, call_.input);
        runner->run(queue, arrays.source, arrays.result, pool);
        if (!formulas_.is_output_plain()) assign_view(queue, call_.output, formulas_.map_of(arrays.result));
    }

    fft::Explanation explain_separately() {
        const std::string why_not_fused = reason_;
        const Separate arrays = separate();
        fft::Explanation how =
            plan_.explain({call_.operation, call_.direction, arrays.source, arrays.result, call_.pool});
        const std::size_t passes = (arrays.loads ? 1 : 0) + (formulas_.is_output_plain() ? 0 : 1);
        how.launches += passes;
        how.passes += passes;
        how.scratch_bytes += arrays.source_bytes + arrays.result_bytes;
        if (arrays.source_bytes > 0) how.input = fft::Route::staged;
        if (arrays.result_bytes > 0) how.output = fft::Route::staged;
        planner::add_clause(how.reason, why_not_fused);
        return how;
    }

    const PlanState& plan_;
    const FusedCall& call_;
    const View& output_;
    CallFormulas formulas_;
    std::optional<FusedOperands> operands_;
    std::shared_ptr<const FusedRoute> route_;
    std::string reason_;
};

void PlanState::run_fused(const Queue& queue, const FusedCall& call) const {
    require_plans_device(call.operation, "the queue", state_of(queue, call.operation).device(), device_);
    Fusion(*this, call).run(queue);
}

fft::Explanation PlanState::explain_fused(const FusedCall& call) const { return Fusion(*this, call).explain(); }

}  // namespace lamina::detail
