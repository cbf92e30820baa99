// Programs for LEIA. Its two vector registers are 0 and 1, and addresses count words.
#pragma once

#include "registers/leia.h"
#include "runtime/memory.h"
#include "runtime/mmio.h"

enum {
    LEIA_PROGRAM_SLOTS = sizeof(leia__program_memory_t) / sizeof(Word),
    LEIA_VECTOR_WORDS = 256,  ///< Or N, if that is less.
};

typedef struct {
    unsigned length;  ///< Set it to 0 to begin. It counts on past the last slot, and leia_start then refuses.
    uint32_t slots[LEIA_PROGRAM_SLOTS];
} LeiaProgram;

typedef enum {
    LEIA_END = LEIA__INSTRUCTION__OPCODE__END,
    LEIA_REG_RD = LEIA__INSTRUCTION__OPCODE__REG_RD,
    LEIA_REG_ST = LEIA__INSTRUCTION__OPCODE__REG_ST,
    LEIA_ADD = LEIA__INSTRUCTION__OPCODE__ADD,
    LEIA_SUB = LEIA__INSTRUCTION__OPCODE__SUB,
    LEIA_MULT = LEIA__INSTRUCTION__OPCODE__MULT,
    LEIA_NTT = LEIA__INSTRUCTION__OPCODE__NTT,
    LEIA_INTT = LEIA__INSTRUCTION__OPCODE__INTT,
    LEIA_DGREAD = LEIA__INSTRUCTION__OPCODE__DGREAD,
    LEIA_SHA256 = LEIA__INSTRUCTION__OPCODE__SHA256,
    LEIA_SHA512 = LEIA__INSTRUCTION__OPCODE__SHA512,
} LeiaOpcode;

/// To be ORed into a transfer.
enum { LEIA_CENTRED = LEIA__INSTRUCTION__CENTRED_bm, LEIA_MESSAGE = LEIA__INSTRUCTION__MESSAGE_bm };

static inline void leia_emit(LeiaProgram* program, uint32_t instruction) {
    program->slots[program->length++ % LEIA_PROGRAM_SLOTS] = instruction;
}

/// REG_RD, a transform or a hash, with whichever of the two operands it uses.
static inline uint32_t leia_at(LeiaOpcode opcode, unsigned d, uint32_t address) {
    return opcode | IN_FIELD(d, LEIA__INSTRUCTION__D) | IN_FIELD(address, LEIA__INSTRUCTION__ADDRESS);
}

static inline uint32_t leia_store(unsigned a, uint32_t address) {
    return leia_at(LEIA_REG_ST, 0, address) | IN_FIELD(a, LEIA__INSTRUCTION__A);
}

/// ADD, SUB or MULT.
static inline uint32_t leia_arithmetic(LeiaOpcode opcode, unsigned d, unsigned a, unsigned b) {
    return leia_at(opcode, d, 0) | IN_FIELD(a, LEIA__INSTRUCTION__A) | IN_FIELD(b, LEIA__INSTRUCTION__B);
}

static inline uint32_t leia_gaussian(unsigned d) { return leia_at(LEIA_DGREAD, d, 0); }

/// From ChaCha20.
static inline uint32_t leia_binomial(unsigned d, unsigned eta) {
    return leia_gaussian(d) | IN_FIELD(LEIA__INSTRUCTION__SOURCE__BINOMIAL, LEIA__INSTRUCTION__SOURCE) |
           IN_FIELD(eta, LEIA__INSTRUCTION__ETA);
}

static inline uint32_t leia_binomial_of_message(unsigned d, unsigned eta, uint32_t address) {
    return leia_at(LEIA_DGREAD, d, address) | IN_FIELD(eta, LEIA__INSTRUCTION__ETA) |
           IN_FIELD(LEIA__INSTRUCTION__SOURCE__BINOMIAL_OF_MESSAGE, LEIA__INSTRUCTION__SOURCE);
}

/// The convolution of Micciancio and Walter: z x1 + (z - 1) x2 for two of the tree's samples, whose sigma is
/// the tree's times sqrt(z^2 + (z - 1)^2). It is close to Gaussian while z is well below the tree's sigma.
/// Leaves a vector in register 0, and uses register 1 and the vector at `spare`. z is at least 2.
void leia_program_wide_gaussian(LeiaProgram* program, uint32_t z, uint32_t spare);
