#include "drivers/leia.h"

enum { SLICE_BITS = 16, KEY_WORDS = 8, MAX_LEVELS = 256 };

void leia_reset(Leia* leia) {
    REGISTER(leia->base, leia_t, control) = LEIA__CONTROL__RESET_bm;
    leia->running = false;
}

void leia_init(Leia* leia, DeviceInfo device, const Mover* mover) {
    *leia = (Leia){.base = device.base, .mover = mover};
    signal_init(&leia->done, REGISTER_ADDRESS(device.base, leia_t, interrupt_status),
                REGISTER_ADDRESS(device.base, leia_t, interrupt_enable), device.interrupt);
    leia_reset(leia);
}

Result leia_set_ring(const Leia* leia, uint32_t modulus, unsigned log_degree, bool paired, uint32_t root) {
    if (leia->running) return RESULT_BUSY;
    if (log_degree > FIELD_OF(UINT32_MAX, LEIA__DEGREE__LOG2)) return RESULT_BAD_ARGUMENT;
    REGISTER(leia->base, leia_t, modulus) = modulus;
    REGISTER(leia->base, leia_t, degree) =
        IN_FIELD(log_degree, LEIA__DEGREE__LOG2) | IN_FIELD(paired, LEIA__DEGREE__PAIRED);
    REGISTER(leia->base, leia_t, root) = root;
    return RESULT_OK;
}

/// The Knuth-Yao tree's leaves at a level, from 1: a bit of each of sixteen probabilities.
static uint16_t slice_of(const Distribution* distribution, unsigned level, unsigned slice) {
    const unsigned words = (distribution->bits + 31) / 32, first = slice * SLICE_BITS;
    const uint32_t* word = distribution->probabilities + first * words + (level - 1) / 32;
    uint16_t leaves = 0;
    for (unsigned k = 0; k < SLICE_BITS && first + k < distribution->count; k++, word += words)
        leaves |= (*word >> (31 - (level - 1) % 32) & 1) << k;
    return leaves;
}

/// Writes a level's count of masks, its masks and its slices that are not zero. Returns where the next level
/// begins, or NULL if this one does not fit.
static volatile uint16_t* write_level(volatile uint16_t* out, const volatile uint16_t* end,
                                      const Distribution* distribution, unsigned level) {
    unsigned slices = (distribution->count + SLICE_BITS - 1) / SLICE_BITS;
    while (slices > 0 && slice_of(distribution, level, slices - 1) == 0) slices--;
    const unsigned mask_count = (slices + 15) / 16;
    if (end - out <= (ptrdiff_t)mask_count) return NULL;
    *out++ = (uint16_t)mask_count;
    volatile uint16_t* masks = out;
    out += mask_count;
    for (unsigned first = 0; first < slices; first += 16) {
        uint16_t mask = 0;
        for (unsigned i = 0; i < 16 && first + i < slices; i++) {
            const uint16_t slice = slice_of(distribution, level, first + i);
            if (slice == 0) continue;
            if (out == end) return NULL;
            *out++ = slice;
            mask |= 1U << i;
        }
        *masks++ = mask;
    }
    return out;
}

Result leia_load_tree(const Leia* leia, const Distribution* distribution) {
    if (leia->running) return RESULT_BUSY;
    REGISTER(leia->base, leia_t, tree_levels) = 0;
    if (distribution->bits > MAX_LEVELS) return RESULT_BAD_ARGUMENT;
    volatile uint16_t* out = (volatile uint16_t*)REGISTER_ADDRESS(leia->base, leia_t, tree_memory);
    const volatile uint16_t* end = out + sizeof(leia__tree_memory_t) / sizeof *out;
    for (unsigned level = 1; level <= distribution->bits; level++) {
        out = write_level(out, end, distribution, level);
        if (!out) return RESULT_BAD_ARGUMENT;
    }
    REGISTER(leia->base, leia_t, tree_levels) = distribution->bits;
    return RESULT_OK;
}

Result leia_set_key(const Leia* leia, const uint8_t* key) {
    if (leia->running) return RESULT_BUSY;
    for (unsigned i = 0; i < KEY_WORDS; i++) (&REGISTER(leia->base, leia_t, key))[i] = ((const Word*)key)[i];
    REGISTER(leia->base, leia_t, draw) = 0;
    return RESULT_OK;
}

Result leia_set_hash(const Leia* leia, size_t bytes, uint32_t output) {
    if (leia->running) return RESULT_BUSY;
    if (output > LEIA__HASH_OUTPUT__VALUE_bm) return RESULT_BAD_ARGUMENT;
    REGISTER(leia->base, leia_t, hash_bytes) = bytes;
    REGISTER(leia->base, leia_t, hash_output) = output;
    return RESULT_OK;
}

/// Finds bytes of a memory on the bus.
static Result locate(const Leia* leia, LeiaMemory memory, uint32_t word, size_t bytes, void** place) {
    const bool data = memory == LEIA_DATA_MEMORY;
    const size_t size = data ? sizeof(leia__data_memory_t) : sizeof(leia__message_memory_t);
    if (leia->running) return RESULT_BUSY;
    if (word > size / sizeof(Word) || bytes > size - word * sizeof(Word)) return RESULT_BAD_ARGUMENT;
    *place = (Word*)(data ? REGISTER_ADDRESS(leia->base, leia_t, data_memory)
                          : REGISTER_ADDRESS(leia->base, leia_t, message_memory)) +
             word;
    return RESULT_OK;
}

Result leia_write(const Leia* leia, LeiaMemory memory, uint32_t word, const void* from, size_t bytes) {
    void* place;
    TRY(locate(leia, memory, word, bytes, &place));
    return move(leia->mover, place, from, bytes);
}

Result leia_read(const Leia* leia, void* to, LeiaMemory memory, uint32_t word, size_t bytes) {
    void* place;
    TRY(locate(leia, memory, word, bytes, &place));
    return move(leia->mover, to, place, bytes);
}

Result leia_erase(const Leia* leia, LeiaMemory memory, uint32_t word, size_t bytes) {
    void* place;
    TRY(locate(leia, memory, word, bytes, &place));
    wipe(place, bytes);
    return RESULT_OK;
}

Result leia_start(Leia* leia, const LeiaProgram* program) {
    const uintptr_t base = leia->base;
    if (leia->running) return RESULT_BUSY;
    if (program->length - 1 >= LEIA_PROGRAM_SLOTS || program->slots[program->length - 1] != LEIA_END)
        return RESULT_BAD_ARGUMENT;
    TRY(move(leia->mover, (void*)REGISTER_ADDRESS(base, leia_t, program_memory), program->slots,
             program->length * sizeof *program->slots));
    REGISTER(base, leia_t, interrupt_status) = LEIA__INTERRUPT_STATUS__DONE_bm;
    REGISTER(base, leia_t, control) = LEIA__CONTROL__START_bm;
    leia->running = true;
    return RESULT_OK;
}

Result leia_finish(Leia* leia) {
    if (!leia->running) return RESULT_BAD_ARGUMENT;
    const Result waited = signal_wait(&leia->done, LEIA__INTERRUPT_STATUS__DONE_bm);
    leia->status = REGISTER(leia->base, leia_t, status);
    leia->running = false;
    if (waited != RESULT_OK) leia_reset(leia);
    TRY(waited);
    return FIELD_OF(leia->status, LEIA__STATUS__FAULT) == LEIA__STATUS__FAULT__NONE ? RESULT_OK
                                                                                    : RESULT_PROGRAM_FAULT;
}
