#include "drivers/dma.h"

#include "registers/dma.h"

void dma_init(Dma* dma, DeviceInfo device) {
    dma->base = device.base;
    signal_init(&dma->done, REGISTER_ADDRESS(device.base, dma_t, interrupt_status),
                REGISTER_ADDRESS(device.base, dma_t, interrupt_enable), device.interrupt);
}

Result dma_start(const Dma* dma, void* to, const void* from, size_t bytes) {
    const uintptr_t base = dma->base;
    if (REGISTER(base, dma_t, status) & DMA__STATUS__BUSY_bm) return RESULT_BUSY;
    REGISTER(base, dma_t, interrupt_status) = DMA__INTERRUPT_STATUS__DONE_bm;
    REGISTER(base, dma_t, source) = (uintptr_t)from;
    REGISTER(base, dma_t, destination) = (uintptr_t)to;
    REGISTER(base, dma_t, length) = bytes;
    io_fence();
    REGISTER(base, dma_t, control) = DMA__CONTROL__START_bm;
    return RESULT_OK;
}

void dma_abort(const Dma* dma) { REGISTER(dma->base, dma_t, control) = DMA__CONTROL__ABORT_bm; }

/// The buffers are the caller's again only once the last burst has ended, so that is awaited too.
static Result give_up(const Dma* dma) {
    Signal stopped = dma->done;
    stopped.timeout = DEVICE_TIMEOUT;
    dma_abort(dma);
    signal_wait(&stopped, DMA__INTERRUPT_STATUS__DONE_bm);
    return RESULT_TIMEOUT;
}

Result dma_finish(const Dma* dma) {
    if (signal_wait(&dma->done, DMA__INTERRUPT_STATUS__DONE_bm) != RESULT_OK) return give_up(dma);
    const uint32_t status = REGISTER(dma->base, dma_t, status);
    io_fence();
    if (status & DMA__STATUS__FAILED_bm) return RESULT_BUS_ERROR;
    return status & DMA__STATUS__ABORTED_bm ? RESULT_ABORTED : RESULT_OK;
}

Result dma_copy(const Dma* dma, void* to, const void* from, size_t bytes) {
    TRY(dma_start(dma, to, from, bytes));
    return dma_finish(dma);
}
