// Leaves out the instruction sets that would cost build time and gain nothing. It comes before any Highway header.
#pragma once

// SSE4 adds nothing to SSSE3 that the kernels use, nor do the later kinds of AVX-512 to the first. Vectors of no fixed
// size cannot be kept in arrays, so SVE gives way to NEON. A set that the whole build assumes has to stay.
#ifndef HWY_DISABLED_TARGETS
#if defined(__SSE4_2__)
#define HWY_DISABLED_TARGETS 0
#elif defined(__x86_64__) && !defined(__SSSE3__) && \
    (defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(__clang_analyzer__))
// Sanitizers and clang-tidy learn little from further copies of the same source, and are slow over each.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)
#else
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#endif
