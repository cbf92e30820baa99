// An engine that fails at any point fails the operation, which then gives nothing away, and the next one
// works.
#include "drivers/leia.h"
#include "schemes/scheme.h"
#include "support.h"

static Kem kem;
static Exchange expected, exchange;
static HasherBackend hasher;
static unsigned steps_left;

static Result failing_step(const HashStep* step) {
    return steps_left-- == 0 ? RESULT_BUS_ERROR : hasher.step(step);
}

static bool is_zero(const void* bytes, size_t count) {
    for (size_t i = 0; i < count / sizeof(Word); i++) {
        if (((const Word*)bytes)[i] != 0) return false;
    }
    return true;
}

/// Runs an operation over its right outputs, which must then be the same or, after a failure, zero.
static Result attempt(KemOperation operation) {
    exchange = expected;
    const KemJob job = exchange_job(&exchange, operation);
    const Result result = kem_run(&kem, &job, 1);
    if (result == RESULT_OK) {
        exchange.secret_key.serial = expected.secret_key.serial;
        CHECK(same(&exchange, &expected, sizeof exchange));
    } else if (operation == KEM_KEYGEN) {
        CHECK(is_zero(exchange.public_key, kem.sizes.public_key));
        CHECK(is_zero(&exchange.secret_key, kem.sizes.secret_key));
    } else if (operation == KEM_ENCAPS) {
        CHECK(is_zero(exchange.ciphertext, kem.sizes.ciphertext) &&
              is_zero(exchange.sent, sizeof exchange.sent));
    } else {
        CHECK(is_zero(exchange.received, sizeof exchange.received));
    }
    return result;
}

static void fail_each_hash(KemOperation operation) {
    kem.engines->hasher.step = failing_step;
    unsigned good_steps = 0;
    for (Result result = RESULT_BUS_ERROR; result != RESULT_OK; good_steps++) {
        CHECK(result == RESULT_BUS_ERROR);
        steps_left = good_steps;
        result = attempt(operation);
    }
    CHECK(good_steps > 1);
    kem.engines->hasher = hasher;
}

static void fail_transforms(uintptr_t leia, KemOperation operation) {
    const uint32_t root = REGISTER(leia, leia_t, root);
    REGISTER(leia, leia_t, root) = 2;
    CHECK(attempt(operation) == RESULT_PROGRAM_FAULT);
    CHECK(is_zero((void*)REGISTER_ADDRESS(leia, leia_t, data_memory), 4 * LEIA_VECTOR_WORDS * sizeof(Word)));
    CHECK(is_zero((void*)REGISTER_ADDRESS(leia, leia_t, message_memory), 8192));
    REGISTER(leia, leia_t, root) = root;
    CHECK_OK(attempt(operation));
}

int main(void) {
    DeviceInfo leia;
    boot(&kem);
    CHECK_OK(node_find(&node, "leia", 0, &leia));
    hasher = kem.engines->hasher;
    exchange_init(&expected, 1);
    for (KemOperation operation = KEM_KEYGEN; operation <= KEM_DECAPS; operation++)
        exchange_run(&kem, &expected, operation);
    for (KemOperation operation = KEM_KEYGEN; operation <= KEM_DECAPS; operation++) {
        fail_each_hash(operation);
        fail_transforms(leia.base, operation);
    }
    return EXIT_PASSED;
}
