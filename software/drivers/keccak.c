#include "drivers/keccak.h"

enum {
    BUFFER_BYTES = sizeof((keccak_t*)0)->buffer,
    /// At the default clocks, a command that moves no more than this ends sooner than the core can fall
    /// asleep and wake, and within this many reads of the status.
    SHORT_BYTES = 200,
    SHORT_POLLS = 12,
};

#define WINDOW(engine, name) ((void*)REGISTER_ADDRESS((engine)->base, keccak_t, name))

void keccak_init(KeccakEngine* engine, DeviceInfo device, const Mover* mover) {
    *engine = (KeccakEngine){.base = device.base, .mover = mover};
    signal_init(&engine->done, REGISTER_ADDRESS(device.base, keccak_t, interrupt_status),
                REGISTER_ADDRESS(device.base, keccak_t, interrupt_enable), device.interrupt);
}

ALWAYS_INLINE uint32_t opening_of(const KeccakCommand* command) {
    return command->begin ? KECCAK__CONTROL__BEGIN_bm | IN_FIELD(command->function, KECCAK__CONTROL__FUNCTION)
                          : 0;
}

ALWAYS_INLINE void launch(uintptr_t base, uint32_t control, size_t in_bytes, size_t out_bytes) {
    REGISTER(base, keccak_t, input_length) = in_bytes;
    REGISTER(base, keccak_t, output_length) = out_bytes;
    io_fence();
    REGISTER(base, keccak_t, control) = control | KECCAK__CONTROL__START_bm;
}

ALWAYS_INLINE void launch_by_dma(uintptr_t base, const KeccakCommand* command) {
    REGISTER(base, keccak_t, source) = (uintptr_t)command->in;
    REGISTER(base, keccak_t, destination) = (uintptr_t)command->out;
    launch(base, opening_of(command), command->in_bytes, command->out_bytes);
}

/// The buffers are the caller's again only once the last burst has ended, so that is awaited too.
static Result give_up(const KeccakEngine* engine) {
    Signal stopped = engine->done;
    stopped.timeout = DEVICE_TIMEOUT;
    REGISTER(engine->base, keccak_t, control) = KECCAK__CONTROL__CLEAR_bm;
    signal_wait(&stopped, KECCAK__INTERRUPT_STATUS__DONE_bm);
    return RESULT_TIMEOUT;
}

ALWAYS_INLINE Result result_of(uint32_t status) {
    io_fence();
    if (status == 0) return RESULT_OK;
    switch (FIELD_OF(status, KECCAK__STATUS__FAULT)) {
        case KECCAK__STATUS__FAULT__BUS_ERROR: return RESULT_BUS_ERROR;
        case KECCAK__STATUS__FAULT__ABORTED: return RESULT_ABORTED;
        default: return RESULT_BAD_ARGUMENT;
    }
}

static Result await(const KeccakEngine* engine) {
    if (signal_wait(&engine->done, KECCAK__INTERRUPT_STATUS__DONE_bm) != RESULT_OK) return give_up(engine);
    return result_of(REGISTER(engine->base, keccak_t, status));
}

ALWAYS_INLINE Result await_short(const KeccakEngine* engine) {
    const uintptr_t base = engine->base;
    for (unsigned i = 0; i < SHORT_POLLS; i++) {
        const uint32_t status = REGISTER(base, keccak_t, status);
        if (!(status & KECCAK__STATUS__BUSY_bm)) return result_of(status);
    }
    return await(engine);
}

static size_t next_piece(size_t bytes) { return bytes < BUFFER_BYTES ? bytes : BUFFER_BYTES; }

/// One command for each bufferful. The last of the input and the first of the output share one. Inlined, it
/// would make the path by DMA save its many registers.
static __attribute__((noinline)) Result run_buffered(const KeccakEngine* engine,
                                                     const KeccakCommand* command) {
    KeccakCommand left = *command;
    uint32_t opening = opening_of(&left);
    for (;; opening = 0) {
        const size_t in_bytes = next_piece(left.in_bytes);
        left.in_bytes -= in_bytes;
        const size_t out_bytes = left.in_bytes == 0 ? next_piece(left.out_bytes) : 0;
        left.out_bytes -= out_bytes;
        if (in_bytes > 0) {
            memcpy(WINDOW(engine, buffer), left.in, in_bytes);
            left.in = (const uint8_t*)left.in + in_bytes;
        }
        launch(engine->base, opening | KECCAK__CONTROL__BUFFERED_bm, in_bytes, out_bytes);
        TRY(await_short(engine));
        if (out_bytes > 0) {
            memcpy(left.out, WINDOW(engine, buffer), out_bytes);
            left.out = (uint8_t*)left.out + out_bytes;
        }
        if (left.in_bytes == 0 && left.out_bytes == 0) return RESULT_OK;
    }
}

Result keccak_run(KeccakEngine* engine, const KeccakCommand* command) {
    if (engine->running) return RESULT_BUSY;
    if (!engine->mover->copy) return run_buffered(engine, command);
    launch_by_dma(engine->base, command);
    return command->in_bytes + command->out_bytes <= SHORT_BYTES ? await_short(engine) : await(engine);
}

Result keccak_start(KeccakEngine* engine, const KeccakCommand* command) {
    if (engine->running) return RESULT_BUSY;
    launch_by_dma(engine->base, command);
    engine->running = true;
    return RESULT_OK;
}

Result keccak_finish(KeccakEngine* engine) {
    if (!engine->running) return RESULT_BAD_ARGUMENT;
    engine->running = false;
    return await(engine);
}

void keccak_abort(const KeccakEngine* engine) {
    REGISTER(engine->base, keccak_t, control) = KECCAK__CONTROL__ABORT_bm;
}

Result keccak_save(const KeccakEngine* engine, KeccakSnapshot* snapshot) {
    if (engine->running) return RESULT_BUSY;
    snapshot->progress = REGISTER(engine->base, keccak_t, progress);
    return move(engine->mover, snapshot->state, WINDOW(engine, state), sizeof snapshot->state);
}

Result keccak_restore(const KeccakEngine* engine, const KeccakSnapshot* snapshot) {
    if (engine->running) return RESULT_BUSY;
    const Result moved = move(engine->mover, WINDOW(engine, state), snapshot->state, sizeof snapshot->state);
    // No command may go on from half a state.
    REGISTER(engine->base, keccak_t, progress) = moved == RESULT_OK ? snapshot->progress : 0;
    return moved;
}

Result keccak_clear(const KeccakEngine* engine) {
    if (engine->running) return RESULT_BUSY;
    REGISTER(engine->base, keccak_t, control) = KECCAK__CONTROL__CLEAR_bm;
    return RESULT_OK;
}
