// What the handles to one cosine or sine transform share: a pass for each axis.
#pragma once

#include <deque>

#include "fft/toolbox/trigonometric/axis_pass.hpp"

namespace lamina::detail::toolbox {

class TrigonometricState final : public CachedPlan {
public:
    // Checks the type, and what it needs of the lengths and of the device.
    TrigonometricState(std::string_view operation, DeviceState& device, TrigonometricKind kind,
                       const planner::Specification& specification, std::optional<Pool> pool = {});

    DeviceState& device() const { return device_; }
    const Shape& shape() const { return specification_.signal_shape; }
    const std::optional<Pool>& pool() const { return pool_; }

    void run(const Queue& queue, const TransformCall& call) const;
    std::size_t bytes() const override;

private:
    DeviceState& device_;
    planner::Specification specification_;
    std::optional<Pool> pool_;
    std::deque<AxisPass> passes_;  // none if the batch is empty
};

}  // namespace lamina::detail::toolbox
