// The Keccak engine: SHA3 and SHAKE in any number of steps, and the saving of a hash for later.
#pragma once

#include <stdbool.h>

#include "registers/keccak.h"
#include "runtime/mover.h"
#include "runtime/wait.h"

typedef enum {
    KECCAK_SHA3_224 = KECCAK__CONTROL__FUNCTION__SHA3_224,
    KECCAK_SHA3_256 = KECCAK__CONTROL__FUNCTION__SHA3_256,
    KECCAK_SHA3_384 = KECCAK__CONTROL__FUNCTION__SHA3_384,
    KECCAK_SHA3_512 = KECCAK__CONTROL__FUNCTION__SHA3_512,
    KECCAK_SHAKE128 = KECCAK__CONTROL__FUNCTION__SHAKE128,
    KECCAK_SHAKE256 = KECCAK__CONTROL__FUNCTION__SHAKE256,
} KeccakFunction;

/// Absorbs `in`, and then squeezes `out`, at any length and alignment. The first output of a hash ends its
/// input.
typedef struct {
    KeccakFunction function;
    bool begin;  ///< Begins a new hash. Otherwise the last one goes on, and `function` is ignored.
    const void* in;
    size_t in_bytes;
    void* out;  ///< May overlap `in`.
    size_t out_bytes;
} KeccakCommand;

/// A hash that has been set aside. It is as secret as the input, so wipe it.
typedef struct {
    Word state[sizeof((keccak_t*)0)->state / sizeof(Word)];
    uint32_t progress;
} KeccakSnapshot;

typedef struct {
    uintptr_t base;
    const Mover* mover;
    Signal done;
    bool running;
} KeccakEngine;

/// If `mover` uses DMA, so does the engine. If not, the core moves the data through the engine's buffer.
void keccak_init(KeccakEngine* engine, DeviceInfo device, const Mover* mover);

/// Runs a command to its end. A failure is one of keccak_finish's.
Result keccak_run(KeccakEngine* engine, const KeccakCommand* command);

/// Starts a command by the engine's own DMA, whatever the mover. Neither buffer may be touched until
/// keccak_finish has returned, and until then every call but that and keccak_abort gives RESULT_BUSY.
Result keccak_start(KeccakEngine* engine, const KeccakCommand* command);

/// Waits for the command: RESULT_BUS_ERROR, RESULT_ABORTED, RESULT_TIMEOUT after aborting it, or
/// RESULT_BAD_ARGUMENT if the engine refused it. After any of these the engine is clear, and the hash lost.
Result keccak_finish(KeccakEngine* engine);

/// Asks the engine to stop after its current burst. Follow it with keccak_finish.
void keccak_abort(const KeccakEngine* engine);

/// The engine judges a restored snapshot when the next command goes on with it.
Result keccak_save(const KeccakEngine* engine, KeccakSnapshot* snapshot);
Result keccak_restore(const KeccakEngine* engine, const KeccakSnapshot* snapshot);

/// Leaves nothing of any hash in the engine.
Result keccak_clear(const KeccakEngine* engine);
