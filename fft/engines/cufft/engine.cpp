// Plans and runs transforms with cuFFT, whose work area is the call's scratch.
#include "fft/engines/cufft/engine.hpp"

#include <lamina/errors.hpp>

#include "backends/cuda/memory.hpp"
#include "backends/cuda/queue.hpp"
#include "core/support/log.hpp"
#include "fft/engines/cufft/handle.hpp"
#include "fft/engines/cufft/layout.hpp"
#include "fft/engines/cufft/symmetriser.hpp"

namespace lamina::detail::cufft {
namespace {

class CufftPlan final : public EnginePlan {
public:
    CufftPlan(DeviceState& device, const Problem& problem)
        : handle_(std::make_shared<Handle>(static_cast<backend::cuda::Device&>(device.driver()).context(), problem)) {
        if (problem.kind == TransformKind::complex_to_real && !problem.input_is_hermitian)
            symmetriser_.emplace(device, problem);
    }

    ~CufftPlan() override { usage_.keep_until_done(handle_); }

    std::size_t scratch_bytes() const override { return handle_->work_bytes(); }

    // The submission's lock keeps other threads from the handle. Strides are positive, so a region starts at its
    // origin.
    void run(Submission& submission, const Operand& input, const Operand& output,
             backend::Region scratch) const override {
        using backend::cuda::device_address;
        submission.uses(usage_, Touch::exclusive);
        if (symmetriser_) symmetriser_->run(submission.queue(), input.region);
        handle_->execute(backend::cuda::stream_of(submission.queue()), device_address(input.region),
                         device_address(output.region), device_address(scratch));
    }

private:
    std::shared_ptr<const Handle> handle_;
    std::optional<Symmetriser> symmetriser_;
    mutable Usage usage_;
};

class CufftEngine final : public FftEngine {
public:
    explicit CufftEngine(DeviceState& device) : device_(device) {}

    fft::Engine id() const override { return fft::Engine::cufft; }
    std::optional<std::string> declines(const Problem& problem) const override { return obstacle_to(problem); }
    bool applies_scale(const Problem& /*problem*/) const override { return false; }
    fft::Route route(std::size_t /*offset_in_allocation*/) const override { return fft::Route::direct; }

    std::shared_ptr<const EnginePlan> plan(const Problem& problem) override {
        return std::make_shared<CufftPlan>(device_, problem);
    }

private:
    DeviceState& device_;
};

}  // namespace

std::unique_ptr<FftEngine> make_engine(DeviceState& device) {
    if (device.info().backend != Backend::cuda) return nullptr;
    try {
        library();
    } catch (const Unsupported& absence) {
        log_line(device.info().id, " goes on without cuFFT: ", absence.what());
        return nullptr;
    }
    return std::make_unique<CufftEngine>(device);
}

}  // namespace lamina::detail::cufft
