#include "drivers/saber.h"

#include "registers/saber.h"

/// `address` holds the first word's number and selects the memory. Write enable is a level, so it is raised
/// only once address and data are both in place.
static void write_through_port(uintptr_t base, uint32_t address, const Word* from, size_t bytes) {
    for (; bytes > 0; bytes -= SABER_WORD_BYTES, from += 2, address++) {
        REGISTER(base, saber_t, write_data[0]) = from[0];
        REGISTER(base, saber_t, write_data[1]) = from[1];
        REGISTER(base, saber_t, address) = address | SABER__ADDRESS__WRITE_ENABLE_bm;
        REGISTER(base, saber_t, address) = address;
    }
    REGISTER(base, saber_t, write_data[0]) = 0;  // The last word may have been a secret.
    REGISTER(base, saber_t, write_data[1]) = 0;
}

static void read_through_port(uintptr_t base, Word* to, uint32_t address, size_t bytes) {
    for (; bytes > 0; bytes -= SABER_WORD_BYTES, to += 2, address++) {
        REGISTER(base, saber_t, address) = address;
        to[0] = REGISTER(base, saber_t, read_data[0]);
        to[1] = REGISTER(base, saber_t, read_data[1]);
    }
}

static void* data_window(const Saber* saber, unsigned word) {
    return (void*)(REGISTER_ADDRESS(saber->base, saber_t, data_memory) + word * SABER_WORD_BYTES);
}

ALWAYS_INLINE Result check_access(const Saber* saber, unsigned word, size_t bytes) {
    if (saber->running) return RESULT_BUSY;
    const bool fits = word <= SABER_DATA_WORDS && bytes <= (SABER_DATA_WORDS - word) * SABER_WORD_BYTES;
    return fits && bytes % SABER_WORD_BYTES == 0 ? RESULT_OK : RESULT_BAD_ARGUMENT;
}

void saber_init(Saber* saber, DeviceInfo device, const Mover* mover) {
    *saber = (Saber){.base = device.base, .mover = mover};
    signal_init(&saber->done, REGISTER_ADDRESS(device.base, saber_t, interrupt_status),
                REGISTER_ADDRESS(device.base, saber_t, interrupt_enable), device.interrupt);
    REGISTER(device.base, saber_t, control) = SABER__CONTROL__RESET_bm;
}

Result saber_write(const Saber* saber, unsigned word, const void* from, size_t bytes) {
    TRY(check_access(saber, word, bytes));
    if (saber->mover) return move(saber->mover, data_window(saber, word), from, bytes);
    write_through_port(saber->base, word, from, bytes);
    return RESULT_OK;
}

Result saber_read(const Saber* saber, void* to, unsigned word, size_t bytes) {
    TRY(check_access(saber, word, bytes));
    if (saber->mover) return move(saber->mover, to, data_window(saber, word), bytes);
    read_through_port(saber->base, to, word, bytes);
    return RESULT_OK;
}

Result saber_erase(const Saber* saber, unsigned word, size_t bytes) {
    static const Word zeros[2];
    TRY(check_access(saber, word, bytes));
    if (saber->mover) {
        wipe(data_window(saber, word), bytes);
    } else {
        for (; bytes > 0; bytes -= sizeof zeros) write_through_port(saber->base, word++, zeros, sizeof zeros);
    }
    return RESULT_OK;
}

Result saber_start(Saber* saber, const SaberProgram* program) {
    const uintptr_t base = saber->base;
    if (saber->running) return RESULT_BUSY;
    if (program->length > SABER_PROGRAM_SLOTS) return RESULT_BAD_ARGUMENT;
    const size_t bytes = program->length * sizeof *program->slots;
    if (saber->mover) {
        TRY(move(saber->mover, (void*)REGISTER_ADDRESS(base, saber_t, program_memory), program->slots,
                 bytes));
    } else {
        write_through_port(base, SABER__ADDRESS__PROGRAM_bm, (const Word*)program->slots, bytes);
    }
    REGISTER(base, saber_t, mode) = program->mode;
    REGISTER(base, saber_t, interrupt_status) = SABER__INTERRUPT_STATUS__DONE_bm;
    REGISTER(base, saber_t, control) = SABER__CONTROL__START_bm;
    saber->running = true;
    return RESULT_OK;
}

Result saber_finish(Saber* saber) {
    const uintptr_t base = saber->base;
    if (!saber->running) return RESULT_BAD_ARGUMENT;
    const Result waited = signal_wait(&saber->done, SABER__INTERRUPT_STATUS__DONE_bm);
    saber->cycles = FIELD_OF(REGISTER(base, saber_t, status), SABER__STATUS__CYCLES);
    saber->error = REGISTER(base, saber_t, error);
    REGISTER(base, saber_t, control) = SABER__CONTROL__RESET_bm;
    saber->running = false;
    TRY(waited);
    return FIELD_OF(saber->error, SABER__ERROR__FAULT) == SABER__ERROR__FAULT__NONE ? RESULT_OK
                                                                                    : RESULT_PROGRAM_FAULT;
}
