// A scope whose floating-point exceptions neither trap nor leave a flag. Rounding and flushing stay as they are.
#pragma once

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace lamina::detail::expressions {

class QuietArithmetic {
public:
    QuietArithmetic(const QuietArithmetic&) = delete;
    QuietArithmetic& operator=(const QuietArithmetic&) = delete;

#if defined(__x86_64__)
    // <cfenv> would also save the x87 unit, which takes as long as a short formula. Writing the register is slow too,
    // so the flag for inexact results, which any arithmetic sets, is left.
    QuietArithmetic() noexcept {
        if ((callers_ & _MM_MASK_MASK) != _MM_MASK_MASK) _mm_setcsr(callers_ | _MM_MASK_MASK);
    }
    ~QuietArithmetic() {
        if (((_mm_getcsr() ^ callers_) & ~unsigned{_MM_EXCEPT_INEXACT}) != 0) _mm_setcsr(callers_);
    }

private:
    unsigned callers_ = _mm_getcsr();
#else
    QuietArithmetic() noexcept { std::feholdexcept(&callers_); }
    ~QuietArithmetic() { std::fesetenv(&callers_); }

private:
    std::fenv_t callers_{};
#endif
};

}  // namespace lamina::detail::expressions
