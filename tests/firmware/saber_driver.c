// The Saber driver through the memory windows and through the authors' port: data, error results and
// time-out.
#include "crypto/sha3.h"
#include "drivers/saber.h"
#include "registers/saber.h"
#include "support.h"

enum { MEMORY_BYTES = SABER_DATA_WORDS * SABER_WORD_BYTES };

static WORD_ALIGNED uint8_t written[MEMORY_BYTES], read[MEMORY_BYTES];
static SaberProgram program;

static Result run(Saber* saber) {
    CHECK_OK(saber_start(saber, &program));
    return saber_finish(saber);
}

/// What one path writes or erases, the other reads.
static void check_memory(const Saber* writer, const Saber* reader, uint32_t seed) {
    fill(written, MEMORY_BYTES, seed);
    CHECK_OK(saber_write(writer, 0, written, MEMORY_BYTES));
    CHECK_OK(saber_erase(writer, 10, 24));
    memset(written + 80, 0, 24);
    CHECK_OK(saber_read(reader, read, 0, MEMORY_BYTES));
    CHECK(same(read, written, MEMORY_BYTES));

    CHECK(saber_write(writer, SABER_DATA_WORDS - 1, written, 16) == RESULT_BAD_ARGUMENT);
    CHECK(saber_read(reader, read, SABER_DATA_WORDS + 1, 0) == RESULT_BAD_ARGUMENT);
    CHECK(saber_erase(writer, 0, 12) == RESULT_BAD_ARGUMENT);
}

/// Hash after hash and COPY after COPY both work only if the assembler puts a CLEAR between.
static void check_program(Saber* saber, uint32_t seed) {
    fill(written, 64, seed);
    CHECK_OK(saber_write(saber, 0, written, 64));
    saber_program_begin(&program, SABER__MODE__VALUE__SABER);
    saber_program_hash(&program, SABER_SHA3_512, 0, 64, 0, 63);
    saber_program_hash(&program, SABER_SHAKE128, 100, 400, 0, 64);
    saber_program_add(&program, SABER_COPY, 600, 100, 50);
    saber_program_add(&program, SABER_COPY, 974, 600, 50);
    saber_program_end(&program);
    CHECK_OK(run(saber));
    CHECK(saber->cycles > 0);

    sha3(SHA3_512, written, 64, written, 63);
    sha3(SHAKE128, written, 400, written, 64);
    CHECK_OK(saber_read(saber, read, 974, 400));
    CHECK(same(read, written, 400));
}

static void check_fault(Saber* saber) {
    saber_program_begin(&program, SABER__MODE__VALUE__SABER);
    saber_program_hash(&program, SABER_SHAKE128, 0, 12, 0, 32);
    saber_program_end(&program);
    CHECK(run(saber) == RESULT_PROGRAM_FAULT);
    CHECK(FIELD_OF(saber->error, SABER__ERROR__FAULT) == SABER__ERROR__FAULT__HASH_LENGTH);
    CHECK(FIELD_OF(saber->error, SABER__ERROR__SLOT) == 2);
}

static void assemble_products(unsigned count) {
    saber_program_begin(&program, SABER__MODE__VALUE__SABER);
    for (unsigned i = 0; i < count; i++) saber_program_add(&program, SABER_VMUL13, 0, 100, 900);
    saber_program_end(&program);
}

static void check_refusals_and_timeout(Saber* saber) {
    CHECK(saber_finish(saber) == RESULT_BAD_ARGUMENT);
    assemble_products(32);  // With the CLEARs, END and slot 0, one word too many.
    CHECK(saber_start(saber, &program) == RESULT_BAD_ARGUMENT);

    assemble_products(31);
    CHECK_OK(saber_start(saber, &program));
    CHECK(saber_start(saber, &program) == RESULT_BUSY);
    CHECK(saber_write(saber, 0, written, 8) == RESULT_BUSY);
    CHECK(saber_read(saber, read, 0, 8) == RESULT_BUSY);
    saber->done.timeout = 10 * TICKS_PER_MICROSECOND;
    CHECK(saber_finish(saber) == RESULT_TIMEOUT);
    saber->done.timeout = DEVICE_TIMEOUT;
}

int main(void) {
    boot(NULL);
    DeviceInfo device;
    CHECK_OK(node_find(&node, "saber", 0, &device));
    Saber paths[2];
    saber_init(&paths[0], device, &node.mover);
    saber_init(&paths[1], device, NULL);

    for (uint32_t i = 0; i < 2; i++) {
        check_memory(&paths[i], &paths[1 - i], i);
        check_program(&paths[i], 10 + i);
        check_fault(&paths[i]);
        check_program(&paths[i], 20 + i);
        check_refusals_and_timeout(&paths[i]);
        check_program(&paths[i], 30 + i);
    }
    return EXIT_PASSED;
}
