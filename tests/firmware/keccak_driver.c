// The Keccak engine's driver and hasher, moving data and waiting as the boot arguments say. Python checks
// the hashes that this prints, and reads the spans of time_steps.
#include "backends/hasher.h"
#include "drivers/keccak.h"
#include "runtime/span.h"
#include "support.h"

enum { BYTES = 16384, GUARD = 0xA5 };

#define UNMAPPED ((void*)0x30000000)
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OK(call) CHECK((call) == RESULT_OK)

static const uint16_t rates[] = {[KECCAK_SHA3_224] = 144, [KECCAK_SHA3_256] = 136, [KECCAK_SHA3_384] = 104,
                                 [KECCAK_SHA3_512] = 72,  [KECCAK_SHAKE128] = 168, [KECCAK_SHAKE256] = 136};
static const uint16_t digests[COUNT(rates)] = {
    [KECCAK_SHA3_224] = 28, [KECCAK_SHA3_256] = 32, [KECCAK_SHA3_384] = 48, [KECCAK_SHA3_512] = 64};

static WORD_ALIGNED uint8_t message[BYTES], out[BYTES];
static KeccakEngine engine;
static HasherBackend hasher;

// The code shown in docs/keccak.md.

static Result digest_and_expand(const Node* node, uint8_t* digest, uint8_t* stream, const uint8_t* seed) {
    DeviceInfo device;
    KeccakEngine keccak;
    TRY(node_find(node, "keccak", 0, &device));
    keccak_init(&keccak, device, &node->mover);

    // Take 100 bytes of a stream, hash something else, and come back for 100 more.
    KeccakSnapshot snapshot;
    TRY(keccak_run(&keccak, &(KeccakCommand){KECCAK_SHAKE128, .begin = true, seed, 32, stream, 100}));
    Result result = keccak_save(&keccak, &snapshot);
    if (result == RESULT_OK)
        result = keccak_run(&keccak, &(KeccakCommand){KECCAK_SHA3_256, true, stream, 100, digest, 32});
    if (result == RESULT_OK) result = keccak_restore(&keccak, &snapshot);
    if (result == RESULT_OK) result = keccak_run(&keccak, &(KeccakCommand){.out = stream + 100, 100});
    wipe(&snapshot, sizeof snapshot);
    keccak_clear(&keccak);
    return result;
}

/// Prints `out` as the hash of `in_bytes` of the message from `offset` on.
static void show_hash(unsigned function, size_t offset, size_t in_bytes, const void* hash, size_t bytes) {
    show("case", (uint32_t[]){function, offset, in_bytes}, 3 * sizeof(uint32_t));
    show("hash", hash, bytes);
}

static void hash_around_block_ends(KeccakFunction function) {
    const size_t rate = rates[function];
    const size_t lengths[] = {0,   1,   rate - 1, rate, rate + 1, 2 * rate - 1, 2 * rate, 2 * rate + 1,
                              169, 1184};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const size_t bytes = digests[function] ? digests[function] : lengths[1 + i * 7 % 9];
        uint8_t* to = out + 1 + i % 5;
        memset(out, GUARD, bytes + 8);
        OK(keccak_run(&engine, &(KeccakCommand){function, true, message + i % 4, lengths[i], to, bytes}));
        CHECK(to[-1] == GUARD && to[bytes] == GUARD);
        show_hash(function, i % 4, lengths[i], to, bytes);
    }
}

static void hash_in_pieces(Sha3Function function) {
    static const uint16_t pieces[] = {0, 3, 3, 0, 1, 129, 32, 168, 5, 340, 2};
    size_t in_bytes = 0;
    for (size_t i = 0; i < COUNT(pieces); in_bytes += pieces[i++]) {
        // Only the first step's function counts.
        OK(hasher.step(
            &(HashStep){i == 0 ? function : function ^ 1, i == 0, message + in_bytes, pieces[i], NULL, 0}));
    }
    const size_t bytes = digests[function] ? digests[function] : in_bytes;
    for (size_t i = 0, done = 0; done < bytes; done += pieces[i++]) {
        const size_t piece = pieces[i] < bytes - done ? pieces[i] : bytes - done;
        OK(hasher.step(&(HashStep){.out = out + done, piece}));
    }
    show_hash(function, 0, in_bytes, out, bytes);
}

static void hash_over_its_input(void) {
    memcpy(out, message, 500);
    OK(hasher.step(&(HashStep){SHAKE256, true, out, 500, out + 3, 500}));
    show_hash(SHAKE256, 0, 500, out + 3, 500);
}

/// Each hash takes its input in three turns and gives its output in three, and the other runs in between.
static void interleave(void) {
    static const KeccakFunction functions[] = {KECCAK_SHAKE128, KECCAK_SHAKE256};
    static KeccakSnapshot snapshots[2];
    for (size_t turn = 0; turn < 6; turn++) {
        for (size_t which = 0; which < 2; which++) {
            // SHAKE128's turns end on its blocks' ends, and SHAKE256's do not.
            const size_t offset = 1000 * which + 168 * (turn % 3);
            if (turn > 0) OK(keccak_restore(&engine, &snapshots[which]));
            OK(keccak_run(&engine, turn < 3 ? &(KeccakCommand){functions[which], turn == 0, message + offset,
                                                               168, NULL, 0}
                                            : &(KeccakCommand){.out = out + offset, 168}));
            OK(keccak_save(&engine, &snapshots[which]));
        }
    }
    for (size_t which = 0; which < 2; which++)
        show_hash(functions[which], 1000 * which, 504, out + 1000 * which, 504);
}

static void check_clear(void) {
    static const Word zeros[sizeof(KeccakSnapshot) / sizeof(Word)];
    KeccakSnapshot left;
    OK(keccak_save(&engine, &left));
    CHECK(same(&left, zeros, sizeof left));
    CHECK(same((void*)REGISTER_ADDRESS(engine.base, keccak_t, buffer), zeros, 168));
    CHECK(keccak_run(&engine, &(KeccakCommand){.out = out, 1}) == RESULT_BAD_ARGUMENT);
}

static Result run_by_dma(const KeccakCommand* command) {
    OK(keccak_start(&engine, command));
    return keccak_finish(&engine);
}

static void check_refusals(void) {
    const KeccakCommand whole = {KECCAK_SHAKE128, true, message, 200, out, 32};
    OK(keccak_run(&engine, &whole));
    CHECK(keccak_run(&engine, &(KeccakCommand){.in = message, 1}) == RESULT_BAD_ARGUMENT);
    check_clear();

    KeccakSnapshot snapshot;
    OK(keccak_run(&engine, &whole));
    OK(keccak_save(&engine, &snapshot));
    snapshot.progress |= KECCAK__PROGRESS__POSITION_bm;
    OK(keccak_restore(&engine, &snapshot));
    CHECK(keccak_run(&engine, &(KeccakCommand){.out = out, 1}) == RESULT_BAD_ARGUMENT);
    CHECK(keccak_finish(&engine) == RESULT_BAD_ARGUMENT);

    CHECK(run_by_dma(&(KeccakCommand){KECCAK_SHAKE128, true, UNMAPPED, 8, out, 8}) == RESULT_BUS_ERROR);
    CHECK(run_by_dma(&(KeccakCommand){KECCAK_SHAKE128, true, message, 8, UNMAPPED, 8}) == RESULT_BUS_ERROR);
    check_clear();
}

static void check_abort_and_timeout(void) {
    const KeccakCommand long_one = {KECCAK_SHAKE128, true, message, 32, out, BYTES};
    KeccakSnapshot snapshot = {0};
    OK(keccak_start(&engine, &long_one));
    CHECK(keccak_start(&engine, &long_one) == RESULT_BUSY && keccak_run(&engine, &long_one) == RESULT_BUSY);
    CHECK(keccak_save(&engine, &snapshot) == RESULT_BUSY &&
          keccak_restore(&engine, &snapshot) == RESULT_BUSY);
    CHECK(keccak_clear(&engine) == RESULT_BUSY);
    keccak_abort(&engine);
    CHECK(keccak_finish(&engine) == RESULT_ABORTED);
    check_clear();

    memset(out, 0, BYTES);
    engine.done.timeout = 5 * TICKS_PER_MICROSECOND;
    CHECK(run_by_dma(&long_one) == RESULT_TIMEOUT);
    engine.done.timeout = DEVICE_TIMEOUT;
    check_clear();
    CHECK(same(out + BYTES - 8, (uint8_t[8]){0}, 8));
}

enum { STACK_WORDS = 256 };

static __attribute__((noinline)) void hash_and_forget(void) {
    OK(hasher.step(&(HashStep){SHAKE256, true, out, 1000, out, 400}));
    OK(hasher.step(&(HashStep){SHA3_512, true, out + 1, 33, out, 64}));
    OK(hasher.forget());
}

static __attribute__((noinline)) void hash_and_keep_stack(Word* kept) {
    volatile Word* stack;
    __asm__ volatile("mv %0, sp" : "=r"(stack));
    stack -= STACK_WORDS;
    for (size_t i = 0; i < STACK_WORDS; i++) stack[i] = 0;
    hash_and_forget();
    for (size_t i = 0; i < STACK_WORDS; i++) kept[i] = stack[i];
}

/// Prints what hashing leaves on the stack, for Python to search for the secrets.
static void show_residue(void) {
    static Word stack[STACK_WORDS];
    memcpy(out, message, 1000);
    hash_and_keep_stack(stack);
    check_clear();
    show("stack", stack, sizeof stack);
}

static void time_steps(void) {
    static const struct {
        const char* name;
        HashStep step;
    } steps[] = {
        {"SHA3-256, 32 bytes", {SHA3_256, true, message, 32, out, 32}},
        {"SHA3-256, 1184 bytes", {SHA3_256, true, message, 1184, out, 32}},
        {"SHAKE256, 33 to 128 bytes", {SHAKE256, true, message, 33, out, 128}},
        {"SHAKE128, 34 to 504 bytes", {SHAKE128, true, message, 34, out, 504}},
    };
    span_compute("nothing");
    span_end();
    span_compute("on the core");
    for (size_t i = 0; i < COUNT(steps); i++) {
        const HashStep* step = &steps[i].step;
        span_compute(steps[i].name);
        sha3(step->function, step->out, step->out_bytes, step->in, step->in_bytes);
        span_end();
    }
    span_end();
    span_compute("on the engine");
    for (size_t i = 0; i < COUNT(steps); i++) {
        span_compute(steps[i].name);
        const Result result = hasher.step(&steps[i].step);
        span_end();
        OK(result);
    }
    span_end();
}

int main(void) {
    boot(NULL);
    const Result opened = keccak_hasher_open(&hasher, &node);
    if (opened != RESULT_OK) fail("keccak", result_text(opened));
    DeviceInfo device;
    OK(node_find(&node, "keccak", 0, &device));
    keccak_init(&engine, device, &node.mover);
    fill(message, 1600, 1);
    show("message", message, 1600);

    check_refusals();
    check_abort_and_timeout();
    for (KeccakFunction function = 0; function < COUNT(rates); function++) hash_around_block_ends(function);
    for (Sha3Function function = SHA3_256; function <= SHAKE256; function++) hash_in_pieces(function);
    hash_over_its_input();
    interleave();
    show_residue();
    time_steps();

    OK(digest_and_expand(&node, out + 200, out, message));
    show("example", out, 232);
    return EXIT_PASSED;
}
