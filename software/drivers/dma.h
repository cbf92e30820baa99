// The DMA engine.
#pragma once

#include "runtime/mmio.h"
#include "runtime/wait.h"

typedef struct {
    uintptr_t base;
    Signal done;
} Dma;

void dma_init(Dma* dma, DeviceInfo device);

/// Starts a copy, or returns RESULT_BUSY. Neither buffer may be touched until dma_finish has returned.
Result dma_start(const Dma* dma, void* to, const void* from, size_t bytes);

/// Waits for the copy: RESULT_BUS_ERROR, RESULT_ABORTED, or RESULT_TIMEOUT after aborting it.
Result dma_finish(const Dma* dma);

/// Asks the engine to stop after its current burst. Follow it with dma_finish.
void dma_abort(const Dma* dma);

/// dma_start, then dma_finish.
Result dma_copy(const Dma* dma, void* to, const void* from, size_t bytes);
