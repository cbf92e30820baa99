// Marks a function whose loops are worth compiling for AVX2 as well. The loader picks the one that can run.
#pragma once

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define PQVP_SIMD [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define PQVP_SIMD
#endif
