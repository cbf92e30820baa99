// How a driver has bytes copied to and from its device's memory windows, without knowing who copies them.
#pragma once

#include "runtime/memory.h"
#include "runtime/mmio.h"
#include "runtime/result.h"

/// All zeros means that the core copies everything.
typedef struct {
    Result (*copy)(void* engine, void* to, const void* from, size_t bytes);
    void* engine;
    size_t
        least_bytes;  ///< The core makes shorter copies itself, in less time than the engine takes to set up.
} Mover;

/// Returns when the copy is complete.
static inline Result move(const Mover* mover, void* to, const void* from, size_t bytes) {
    if (mover->copy && bytes >= mover->least_bytes) return mover->copy(mover->engine, to, from, bytes);
    memcpy(to, from, bytes);
    io_fence();
    return RESULT_OK;
}
