// LEIA's driver: checks what it can, and prints samples and digests.
#include "drivers/leia.h"
#include "support.h"

enum { N = LEIA_VECTOR_WORDS, WIDE_VECTORS = 64, MESSAGE_BYTES = 301 };

static const uint32_t sigma_215[] = {
#include "sigma_215.inc"
};

static Leia leia;
static LeiaProgram program;
static int32_t values[N];
static WORD_ALIGNED uint8_t key[32];

static Result start(void) {
    leia_emit(&program, LEIA_END);
    const Result result = leia_start(&leia, &program);
    program.length = 0;
    return result;
}

static Result run(void) {
    TRY(start());
    return leia_finish(&leia);
}

/// Ends the program by storing register 0, runs it, and prints the vector.
static void show_register(const char* name) {
    leia_emit(&program, leia_store(0, 0) | LEIA_CENTRED);
    CHECK_OK(run());
    CHECK_OK(leia_read(&leia, values, LEIA_DATA_MEMORY, 0, sizeof values));
    show(name, values, sizeof values);
}

static void check_samplers(void) {
    fill(key, sizeof key, 1);
    show("key", key, sizeof key);
    CHECK_OK(leia_set_ring(&leia, 1 << 20, 8, false, 0));
    CHECK_OK(leia_load_tree(&leia, &(Distribution){sigma_215, sizeof sigma_215 / 16, 100}));
    CHECK_OK(leia_set_key(&leia, key));
    leia_emit(&program, leia_gaussian(0));
    show_register("gaussian");
    leia_emit(&program, leia_binomial(0, 16));
    show_register("binomial");
    for (unsigned i = 0; i < WIDE_VECTORS; i++) {
        leia_program_wide_gaussian(&program, 11, N);
        show_register("wide");
    }
}

static void check_hashes(void) {
    WORD_ALIGNED uint8_t message[MESSAGE_BYTES], digest[64];
    fill(message, sizeof message, 2);
    show("message", message, sizeof message);
    CHECK_OK(leia_write(&leia, LEIA_MESSAGE_MEMORY, 1000, message, sizeof message));
    CHECK_OK(leia_set_hash(&leia, sizeof message, 5));
    for (size_t bytes = 32; bytes <= 64; bytes *= 2) {
        leia_emit(&program, leia_at(bytes == 32 ? LEIA_SHA256 : LEIA_SHA512, 0, 1000));
        CHECK_OK(run());
        CHECK_OK(leia_read(&leia, digest, LEIA_MESSAGE_MEMORY, 5, bytes));
        show("digest", digest, bytes);
    }
}

static void check_fault(uint32_t instruction, uint32_t fault) {
    leia_emit(&program, leia_arithmetic(LEIA_ADD, 0, 0, 1));
    leia_emit(&program, instruction);
    CHECK(run() == RESULT_PROGRAM_FAULT);
    CHECK(FIELD_OF(leia.status, LEIA__STATUS__FAULT) == fault &&
          FIELD_OF(leia.status, LEIA__STATUS__SLOT) == 1);
}

static void check_faults(void) {
    static uint32_t dense[2500 * 8];  // 640,000 bits, for a memory of 532,480.
    memset(dense, 0xFF, sizeof dense);
    CHECK(leia_load_tree(&leia, &(Distribution){dense, 2500, 256}) == RESULT_BAD_ARGUMENT);
    CHECK_OK(leia_set_ring(&leia, 3329, 8, false, 17));
    check_fault(leia_gaussian(0), LEIA__STATUS__FAULT__TREE);
    check_fault(leia_at(LEIA_NTT, 0, 0), LEIA__STATUS__FAULT__NO_ROOT);
}

static void check_refusals_and_timeout(void) {
    const uint32_t last = sizeof(leia__data_memory_t) / sizeof(Word) - 1;
    CHECK_OK(leia_write(&leia, LEIA_DATA_MEMORY, last, values, 4));
    CHECK(leia_write(&leia, LEIA_DATA_MEMORY, last, values, 5) == RESULT_BAD_ARGUMENT);
    CHECK(leia_read(&leia, values, LEIA_MESSAGE_MEMORY, last, 4) == RESULT_BAD_ARGUMENT);
    CHECK(leia_finish(&leia) == RESULT_BAD_ARGUMENT);
    CHECK(leia_start(&leia, &program) == RESULT_BAD_ARGUMENT);

    for (unsigned length = LEIA_PROGRAM_SLOTS; length >= LEIA_PROGRAM_SLOTS - 1; length--) {
        while (program.length < length) leia_emit(&program, leia_arithmetic(LEIA_ADD, 0, 0, 1));
        CHECK(start() == (length < LEIA_PROGRAM_SLOTS ? RESULT_OK : RESULT_BAD_ARGUMENT));
    }
    CHECK(start() == RESULT_BUSY);
    CHECK(leia_write(&leia, LEIA_DATA_MEMORY, 0, values, 4) == RESULT_BUSY);
    CHECK(leia_set_key(&leia, key) == RESULT_BUSY);
    leia.done.timeout = 10 * TICKS_PER_MICROSECOND;
    CHECK(leia_finish(&leia) == RESULT_TIMEOUT);
    leia.done.timeout = DEVICE_TIMEOUT;
}

int main(void) {
    DeviceInfo device;
    boot(NULL);
    CHECK_OK(node_find(&node, "leia", 0, &device));
    leia_init(&leia, device, &node.mover);
    check_faults();
    check_refusals_and_timeout();
    check_samplers();
    check_hashes();
    return EXIT_PASSED;
}
