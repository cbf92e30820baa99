// The exit register.
#pragma once

#include "registers/finisher.h"
#include "runtime/mmio.h"

#define FINISHER_BASE 0x00100000U

typedef struct {
    uintptr_t base;
} Finisher;

static inline void finisher_exit(const Finisher* finisher, uint16_t status) {
    const uint32_t verdict = status == 0 ? FINISHER__FINISH__VERDICT__PASS : FINISHER__FINISH__VERDICT__FAIL;
    REGISTER(finisher->base, finisher_t, finish) = verdict | IN_FIELD(status, FINISHER__FINISH__STATUS);
}
