// The machine timer.
#pragma once

#include "registers/clint.h"
#include "runtime/mmio.h"

#define CLINT_BASE 0x02000000U

typedef struct {
    uintptr_t base;
} Clint;

static inline uint64_t clint_time(const Clint* clint) {
    const uint32_t high = REGISTER(clint->base, clint_t, mtime[1]);
    const uint32_t low = REGISTER(clint->base, clint_t, mtime[0]);
    const uint32_t high_after = REGISTER(clint->base, clint_t, mtime[1]);
    // If the low word wrapped meanwhile, the moment at which it did lies within this call.
    return (uint64_t)high_after << 32 | (high == high_after ? low : 0);
}

/// The comparison never passes through an earlier time on its way to the new one.
static inline void clint_set_alarm(const Clint* clint, uint64_t time) {
    REGISTER(clint->base, clint_t, mtimecmp[0]) = UINT32_MAX;
    REGISTER(clint->base, clint_t, mtimecmp[1]) = (uint32_t)(time >> 32);
    REGISTER(clint->base, clint_t, mtimecmp[0]) = (uint32_t)time;
}
