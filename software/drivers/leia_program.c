#include "drivers/leia_program.h"

/// Register 0 = `factor` times fresh samples, by doubling and adding.
static void emit_multiple(LeiaProgram* program, uint32_t factor) {
    leia_emit(program, leia_gaussian(1));
    leia_emit(program, leia_arithmetic(LEIA_SUB, 0, 0, 0));
    for (uint32_t bit = 1U << (31 - __builtin_clz(factor)); bit > 0; bit /= 2) {
        if (factor & bit) leia_emit(program, leia_arithmetic(LEIA_ADD, 0, 0, 1));
        if (bit > 1) leia_emit(program, leia_arithmetic(LEIA_ADD, 0, 0, 0));
    }
}

void leia_program_wide_gaussian(LeiaProgram* program, uint32_t z, uint32_t spare) {
    emit_multiple(program, z);
    leia_emit(program, leia_store(0, spare));
    emit_multiple(program, z - 1);
    leia_emit(program, leia_at(LEIA_REG_RD, 1, spare));
    leia_emit(program, leia_arithmetic(LEIA_ADD, 0, 0, 1));
}
