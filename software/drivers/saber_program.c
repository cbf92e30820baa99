#include "drivers/saber_program.h"

#include <stdbool.h>

#define COMMAND_WORD (UINT64_C(1) << 35)
#define LENGTH_WORD (UINT64_C(1) << 36)

static bool is_hash(SaberOpcode opcode) { return opcode >= SABER_SHA3_256 && opcode <= SABER_SHAKE128; }

static void append(SaberProgram* program, uint64_t word) {
    if (program->length < SABER_PROGRAM_SLOTS) program->slots[program->length] = word;
    program->length++;
}

static void append_command(SaberProgram* program, SaberOpcode opcode, unsigned d, unsigned a, unsigned b) {
    append(program, COMMAND_WORD | (uint64_t)d << 25 | b << 15 | a << 5 | opcode);
    program->last = opcode;
}

static void append_clear(SaberProgram* program) { append_command(program, SABER_CLEAR, 0, 0, 0); }

void saber_program_begin(SaberProgram* program, uint32_t mode) {
    program->slots[0] = 0;  // Execution starts at slot 1, but slot 0 leaks into the RTL's core.
    program->length = 1;
    program->mode = mode;
    program->last = SABER_CLEAR;
}

void saber_program_add(SaberProgram* program, SaberOpcode opcode, unsigned d, unsigned a, unsigned b) {
    if (opcode == program->last) append_clear(program);  // A unit that stays selected does not start again.
    append_command(program, opcode, d, a, b);
}

void saber_program_hash(SaberProgram* program, SaberOpcode opcode, unsigned d, size_t out_bytes, unsigned a,
                        size_t in_bytes) {
    // The Keccak unit would not see the new lengths.
    if (is_hash(program->last)) append_clear(program);
    append(program, LENGTH_WORD | out_bytes << 16 | in_bytes);
    append_command(program, opcode, d, a, 0);
}

void saber_program_verify(SaberProgram* program, unsigned a, unsigned b, unsigned words) {
    append(program, LENGTH_WORD | words);
    saber_program_add(program, SABER_VERIFY, 0, a, b);
}

void saber_program_end(SaberProgram* program) { append_command(program, SABER_END, 0, 0, 0); }
