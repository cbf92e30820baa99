// LEIA: its ring, its memories, its sampler's tree and key, and the running of a program.
#pragma once

#include "crypto/distribution.h"
#include "drivers/leia_program.h"
#include "runtime/mover.h"
#include "runtime/wait.h"

typedef enum { LEIA_DATA_MEMORY, LEIA_MESSAGE_MEMORY } LeiaMemory;

typedef struct {
    uintptr_t base;
    const Mover* mover;
    Signal done;
    bool running;
    uint32_t status;  ///< The `status` register after the last program, with its fault and slot.
} Leia;

void leia_init(Leia* leia, DeviceInfo device, const Mover* mover);

// All that follow, but for leia_finish, return RESULT_BUSY from leia_start until leia_finish.

/// `root` to the power of N, or of N / 2 if `paired`, must be -1 for a program to transform.
Result leia_set_ring(const Leia* leia, uint32_t modulus, unsigned log_degree, bool paired, uint32_t root);

/// Compresses the distribution's bit planes into tree memory. RESULT_BAD_ARGUMENT if they do not fit, and
/// there is then no tree.
Result leia_load_tree(const Leia* leia, const Distribution* distribution);

/// Sets ChaCha20's 32-byte key, and restarts its nonce.
Result leia_set_key(const Leia* leia, const uint8_t* key);

/// Sets how much the hashes read, and the word of message memory at which they write.
Result leia_set_hash(const Leia* leia, size_t bytes, uint32_t output);

Result leia_write(const Leia* leia, LeiaMemory memory, uint32_t word, const void* from, size_t bytes);
Result leia_read(const Leia* leia, void* to, LeiaMemory memory, uint32_t word, size_t bytes);
/// By the core's stores, which is slow. A program does it faster.
Result leia_erase(const Leia* leia, LeiaMemory memory, uint32_t word, size_t bytes);

/// Loads a program, whose last instruction is LEIA_END, and starts it.
Result leia_start(Leia* leia, const LeiaProgram* program);

/// Waits for the program: RESULT_PROGRAM_FAULT, or RESULT_TIMEOUT after leia_reset.
Result leia_finish(Leia* leia);

/// At any time: stops the program, and zeroes the key and both vector registers.
void leia_reset(Leia* leia);
