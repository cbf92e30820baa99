// The Saber coprocessor: its two memories, and the running of a program.
#pragma once

#include <stdbool.h>

#include "drivers/saber_program.h"
#include "runtime/mover.h"
#include "runtime/wait.h"

enum { SABER_DATA_WORDS = 1024, SABER_WORD_BYTES = 8 };

typedef struct {
    uintptr_t base;
    const Mover* mover;
    Signal done;
    bool running;
    uint32_t cycles;  ///< What the last program took, on the device's clock.
    uint32_t error;   ///< The `error` register after the last program.
} Saber;

/// With a `mover` the memories are reached through their windows. With NULL they are reached as the authors'
/// driver does it, a word at a time through the registers.
void saber_init(Saber* saber, DeviceInfo device, const Mover* mover);

/// `word` is an address in data memory, and `bytes` a multiple of SABER_WORD_BYTES at a word-aligned address.
/// These and saber_start return RESULT_BUSY from saber_start until saber_finish.
Result saber_write(const Saber* saber, unsigned word, const void* from, size_t bytes);
Result saber_read(const Saber* saber, void* to, unsigned word, size_t bytes);
Result saber_erase(const Saber* saber, unsigned word, size_t bytes);

/// Loads a program and starts it.
Result saber_start(Saber* saber, const SaberProgram* program);

/// Waits for the program: RESULT_PROGRAM_FAULT, or RESULT_TIMEOUT after stopping it. Leaves the device in
/// reset, which is when the host may use its memories.
Result saber_finish(Saber* saber);
