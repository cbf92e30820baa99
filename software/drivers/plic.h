// The platform-level interrupt controller.
#pragma once

#include "registers/plic.h"
#include "runtime/mmio.h"

#define PLIC_BASE 0x0C000000U

enum { PLIC_SOURCES = sizeof((plic_t*)0)->source_priority / sizeof(uint32_t) };

typedef struct {
    uintptr_t base;
} Plic;

/// Lets a source from 1 to PLIC_SOURCES - 1 interrupt, at the lowest priority.
static inline void plic_enable(const Plic* plic, uint32_t source) {
    (&REGISTER(plic->base, plic_t, source_priority))[source] = 1;
    (&REGISTER(plic->base, plic_t, enabled))[source / 32] |= 1U << source % 32;
}

/// The most urgent pending source, or 0. It cannot interrupt again until it is completed.
static inline uint32_t plic_claim(const Plic* plic) { return REGISTER(plic->base, plic_t, claim); }

static inline void plic_complete(const Plic* plic, uint32_t source) {
    REGISTER(plic->base, plic_t, claim) = source;
}
