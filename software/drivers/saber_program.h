// An assembler for the Saber coprocessor. It adds the CLEAR and LEN words that the sequencer needs.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SABER_PROGRAM_SLOTS = 64 };

typedef enum {
    SABER_CLEAR = 0,
    SABER_SHA3_256 = 1,
    SABER_SHA3_512 = 2,
    SABER_SHAKE128 = 3,
    SABER_VMUL13 = 6,
    SABER_ADDROUND = 7,
    SABER_ADDPACK = 8,
    SABER_BS2POLVECP = 9,
    SABER_VMUL10 = 10,
    SABER_UNPACK = 11,
    SABER_COPY = 12,
    SABER_SAMPLE = 13,
    SABER_VERIFY = 14,
    SABER_CMOV = 15,
    SABER_END = 31,
} SaberOpcode;

typedef struct {
    uint64_t slots[SABER_PROGRAM_SLOTS];
    unsigned
        length;  ///< It goes on counting when the slots are full, and saber_start then refuses the program.
    uint32_t mode;  ///< A value of the `mode` register.
    SaberOpcode last;
} SaberProgram;

void saber_program_begin(SaberProgram* program, uint32_t mode);

/// `d`, `a` and `b` are word addresses of the destination and the sources; for COPY, `b` is the count of
/// words.
void saber_program_add(SaberProgram* program, SaberOpcode opcode, unsigned d, unsigned a, unsigned b);

void saber_program_hash(SaberProgram* program, SaberOpcode opcode, unsigned d, size_t out_bytes, unsigned a,
                        size_t in_bytes);

void saber_program_verify(SaberProgram* program, unsigned a, unsigned b, unsigned words);

void saber_program_end(SaberProgram* program);
