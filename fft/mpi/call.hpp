// One forward or inverse call on one rank: it takes the memory, and runs the exchanges and the local transforms.
#pragma once

#include <optional>
#include <span>

#include <lamina/detail/function_ref.hpp>

#include "fft/mpi/exchange.hpp"

namespace lamina::detail::distributed {

class Call {
public:
    // The arrays have been checked. This allocates, but neither communicates nor changes an array.
    Call(const CallContext& context, const RankWork& work, const fft::Options& options, const View& input,
         const View& output);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    // Collective. Blocks.
    void run(DeferredError& deferred);

private:
    bool can_run_whole() const;
    void for_each_resident_piece(FunctionRef<void(const LocalTransform&)> visit) const;

    CallContext context_;
    const RankWork& work_;
    BoxView input_;
    BoxView output_;
    BoxView resident_;
    InputUse input_use_;
    std::span<const PiecewiseTransform> resident_transforms_;
    std::optional<Workspace> workspace_;
    std::optional<Pipeline> inward_;
    std::optional<Pipeline> outward_;
};

}  // namespace lamina::detail::distributed
