// The entropy source.
#pragma once

#include "registers/entropy.h"
#include "runtime/memory.h"
#include "runtime/mmio.h"

typedef struct {
    uintptr_t base;
} Entropy;

/// Fills whole, aligned words. A read stalls on the bus until the device has a word, so nothing here waits.
static inline void entropy_read(const Entropy* entropy, void* out, size_t bytes) {
    const volatile uint32_t* data = &REGISTER(entropy->base, entropy_t, data);
    for (size_t i = 0; i < bytes / sizeof(Word); i++) ((Word*)out)[i] = *data;
}
