// The DMA driver's copies, error results and time-out, waiting as the boot arguments say.
#include "support.h"

enum { BYTES = 65536 };

#define UNMAPPED ((void*)0x30000000)

static WORD_ALIGNED uint8_t from[BYTES], to[BYTES];

static void check_copy(const Dma* dma, size_t to_offset, size_t from_offset, size_t bytes) {
    memset(to, 0xA5, to_offset + bytes + 1);
    CHECK_OK(dma_copy(dma, to + to_offset, from + from_offset, bytes));
    CHECK(same(to + to_offset, from + from_offset, bytes));
    CHECK(to[to_offset - 1] == 0xA5 && to[to_offset + bytes] == 0xA5);
}

static void check_timeout(Dma* dma) {
    memset(to, 0, BYTES);
    dma->done.timeout = 10 * TICKS_PER_MICROSECOND;
    CHECK(dma_copy(dma, to, from, BYTES) == RESULT_TIMEOUT);
    dma->done.timeout = DEVICE_TIMEOUT;
    // The engine has stopped: it takes a new copy, and the old one never reaches its end.
    check_copy(dma, 4, 0, 64);
    CHECK(same(to + BYTES - 8, (uint8_t[8]){0}, 8));
}

int main(void) {
    boot(NULL);
    Dma dma;
    DeviceInfo device;
    CHECK_OK(node_find(&node, "dma", 0, &device));
    CHECK(node_find(&node, "dma", 1, &device) == RESULT_NO_DEVICE);
    dma_init(&dma, device);
    fill(from, BYTES, 1);

    check_copy(&dma, 4, 0, 4096);
    check_copy(&dma, 3, 6, 201);
    check_copy(&dma, 1, 0, 1);
    check_copy(&dma, 4, 0, 0);

    CHECK(dma_copy(&dma, UNMAPPED, from, 64) == RESULT_BUS_ERROR);
    CHECK(dma_copy(&dma, to, UNMAPPED, 64) == RESULT_BUS_ERROR);
    check_copy(&dma, 4, 0, 64);

    CHECK_OK(dma_start(&dma, to, from, BYTES));
    CHECK(dma_start(&dma, to, from, 4) == RESULT_BUSY);
    dma_abort(&dma);
    CHECK(dma_finish(&dma) == RESULT_ABORTED);

    check_timeout(&dma);
    return EXIT_PASSED;
}
