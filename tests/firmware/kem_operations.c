// Prints the inputs, outputs and cost of each KEM operation for several secrets, and tries keys out of range.
#include "schemes/saber_level.h"
#include "support.h"

enum { CASES = 4 };

typedef struct {
    uint32_t instructions, cycles;
} Cost;

static Kem kem;
static Exchange exchange;
static WORD_ALIGNED uint8_t standard_key[KEM_MAX_SECRET_KEY_BYTES];

static Cost cost_so_far(void) {
    Cost cost;
    __asm__ volatile("csrr %0, minstret; csrr %1, mcycle"
                     : "=r"(cost.instructions), "=r"(cost.cycles)
                     :
                     : "memory");
    return cost;
}

static void show_cost_since(const char* name, Cost start) {
    const Cost end = cost_so_far();
    show(name, &(Cost){end.instructions - start.instructions, end.cycles - start.cycles}, sizeof(Cost));
}

/// The cost includes the conversion of the secret key, so it is that of the standard's three functions.
static __attribute__((noinline)) void measure(const char* name, KemOperation operation) {
    const Cost start = cost_so_far();
    if (operation == KEM_DECAPS) CHECK_OK(kem.import_key(&kem, &exchange.secret_key, standard_key));
    exchange_run(&kem, &exchange, operation);
    if (operation == KEM_KEYGEN) kem.export_key(&kem, standard_key, &exchange.secret_key);
    show_cost_since(name, start);
}

static void run_case(uint32_t number) {
    exchange_init(&exchange, number);
    show("keygen_coins", exchange.keygen_coins, kem.sizes.keygen_coins);
    show("encaps_coins", exchange.encaps_coins, sizeof exchange.encaps_coins);
    measure("keygen_cost", KEM_KEYGEN);
    show("pk", exchange.public_key, kem.sizes.public_key);
    show("sk", standard_key, kem.sizes.secret_key);
    measure("encaps_cost", KEM_ENCAPS);
    show("ct", exchange.ciphertext, kem.sizes.ciphertext);
    show("ss", exchange.sent, sizeof exchange.sent);
    measure("decaps_cost", KEM_DECAPS);
    CHECK(same(exchange.received, exchange.sent, sizeof exchange.sent));

    exchange.ciphertext[number * (kem.sizes.ciphertext - 1) / (CASES - 1)] ^=
        1;  // From the first byte to the last.
    measure("decaps_cost", KEM_DECAPS);
    show("ct_bad", exchange.ciphertext, kem.sizes.ciphertext);
    show("ss_bad", exchange.received, sizeof exchange.received);
}

static Result import_with_coefficient(const SaberLevel* level, unsigned polynomial, unsigned index,
                                      int32_t value) {
    int32_t s[SABER_DEGREE] = {0};
    s[index] = value;
    memset(standard_key, 0, level->secret_bytes);
    pack_fields(standard_key + packed_bytes(polynomial * SABER_DEGREE, SABER_Q_BITS), s, SABER_DEGREE,
                SABER_Q_BITS);
    return kem.import_key(&kem, &exchange.secret_key, standard_key);
}

/// Small values, and values with one high bit set or clear, at every position in a group of 32 coefficients.
static void check_key_range(const SaberLevel* level) {
    static const int16_t values[] = {0,  3,  4,   5,   6,   7,    8,    9,    16,  17,
                                     32, 64, 128, 256, 512, 1024, 2048, 4095, 4096};
    for (unsigned i = 0; i < 2 * sizeof values / sizeof *values; i++) {
        const int32_t magnitude = values[i / 2], value = i % 2 ? -magnitude : magnitude;
        for (unsigned position = 0; position < 32; position++) {
            const Result result =
                import_with_coefficient(level, position % level->rank, position + i % 8 * 32, value);
            CHECK(result == (magnitude <= (int32_t)level->eta ? RESULT_OK : RESULT_BAD_SECRET_KEY));
            if (result != RESULT_OK) continue;
            WORD_ALIGNED uint8_t exported[KEM_MAX_SECRET_KEY_BYTES];
            kem.export_key(&kem, exported, &exchange.secret_key);
            CHECK(same(exported, standard_key, kem.sizes.secret_key));
        }
    }
}

int main(void) {
    boot(&kem);
    exchange_run(&kem, &exchange, KEM_KEYGEN);  // The first wait of a run also sets the timer.
    for (uint32_t number = 0; number < CASES; number++) run_case(number);
    if (saber_level_of(kem.scheme)) check_key_range(saber_level_of(kem.scheme));
    return EXIT_PASSED;
}
