// A thread's floating-point modes: its rounding, its flushing to zero and its traps.
#pragma once

#include <cfenv>

namespace lamina::detail {

// Those of the thread that makes it, for another thread that does its work.
class FloatingPointModes {
public:
    FloatingPointModes() noexcept { fegetmode(&modes_); }
    void apply() const noexcept { fesetmode(&modes_); }

private:
    femode_t modes_{};
};

// A scope with the default modes, whose exceptions are forgotten at its end. It is for planning and for drivers, which
// compute with infinities, and whose results later callers share whatever their modes.
class DefaultFloatingPoint {
public:
    DefaultFloatingPoint() noexcept {
        std::fegetenv(&callers_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
    DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
    ~DefaultFloatingPoint() { std::fesetenv(&callers_); }

private:
    std::fenv_t callers_{};
};

}  // namespace lamina::detail
