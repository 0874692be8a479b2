// Puts CPU transforms on a queue, through the backend's ability to run host code in order.
#include "fft/engines/cpu/engine.hpp"

#include <array>
#include <functional>

#include "core/device/abilities/host_execution.hpp"
#include "core/device/device_state.hpp"
#include "fft/engines/cpu/fused/plan.hpp"
#include "fft/engines/cpu/transform.hpp"

namespace lamina::detail::cpu {
namespace {

struct Call {
    const Transform* transform;
    std::size_t input_origin;
    std::size_t output_origin;

    void operator()(std::span<std::byte* const> addresses) const {
        transform->run(addresses[0] + input_origin, addresses[1] + output_origin, addresses[2]);
    }
};

Effort effort_of(const Problem& problem) { return {.launches = 1, .passes = std::ssize(problem.axes)}; }

class CpuPlan final : public EnginePlan {
public:
    CpuPlan(const Problem& problem, backend::HostExecution& execution)
        : transform_(std::make_shared<const Transform>(problem)),
          execution_(execution),
          effort_(effort_of(problem)),
          bytes_(table_allowance(problem)) {}

    std::size_t scratch_bytes() const override { return transform_->scratch_bytes(); }
    Effort effort() const override { return effort_; }
    std::size_t bytes() const override { return bytes_; }

    void run(Submission& submission, const Operand& input, const Operand& output,
             backend::Region scratch) const override {
        const std::array regions{input.region, output.region, scratch};
        const Call call{transform_.get(), input.origin, output.origin};
        // A task that owns the transform takes a heap allocation, which is as slow as a short transform.
        if (submission.device().traits().runs_at_once)
            return execution_.run(submission.queue(), regions, std::cref(call));
        execution_.run(submission.queue(), regions,
                       [call, owner = transform_](std::span<std::byte* const> addresses) { call(addresses); });
    }

private:
    std::shared_ptr<const Transform> transform_;  // shared with work in flight
    backend::HostExecution& execution_;
    Effort effort_;
    std::size_t bytes_;
};

class CpuEngine final : public FftEngine {
public:
    explicit CpuEngine(backend::HostExecution& execution) : execution_(execution) {}

    fft::Engine id() const override { return fft::Engine::cpu; }
    std::optional<std::string> declines(const Problem& /*problem*/) const override { return std::nullopt; }
    std::optional<std::string> declines_to_fuse(const FusedProblem& /*problem*/) const override { return std::nullopt; }
    bool applies_scale() const override { return true; }
    Effort estimate(const Problem& problem) const override { return effort_of(problem); }

    std::shared_ptr<const EnginePlan> plan(const Problem& problem) override {
        return std::make_shared<CpuPlan>(problem, execution_);
    }

    std::shared_ptr<const FusedPlan> plan_fused(const FusedProblem& problem) override {
        return make_fused_plan(problem, execution_);
    }

private:
    backend::HostExecution& execution_;
};

}  // namespace

std::unique_ptr<FftEngine> make_engine(DeviceState& device) {
    backend::HostExecution* execution = device.abilities().host_execution;
    return execution ? std::make_unique<CpuEngine>(*execution) : nullptr;
}

}  // namespace lamina::detail::cpu
