#include "support.h"

#include "runtime/console.h"
#include "runtime/span.h"

Node node;

void boot(Kem* kem) {
    node_boot(&node);
    if (kem) kem_open_from_arguments(kem, &node);
    span_end();
}

void fill(void* bytes, size_t count, uint32_t seed) {
    uint32_t state = 0x9E3779B9 * (seed + 1);
    for (size_t i = 0; i < count; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        ((uint8_t*)bytes)[i] = (uint8_t)state;
    }
}

bool same(const void* a, const void* b, size_t count) { return memcmp(a, b, count) == 0; }

void show(const char* name, const void* bytes, size_t count) {
    print(name);
    print(" ");
    for (size_t i = 0; i < count; i++) print_hex(((const uint8_t*)bytes)[i], 2);
    print("\n");
}

void exchange_init(Exchange* exchange, uint32_t seed) {
    memset(exchange, 0, sizeof *exchange);
    fill(exchange, offsetof(Exchange, public_key), seed);
}

KemJob exchange_job(Exchange* e, KemOperation operation) {
    switch (operation) {
        case KEM_KEYGEN:
            return (KemJob){operation, .keygen = {e->keygen_coins, e->public_key, &e->secret_key}};
        case KEM_ENCAPS:
            return (KemJob){operation, .encaps = {e->encaps_coins, e->public_key, e->ciphertext, e->sent}};
        default: return (KemJob){operation, .decaps = {&e->secret_key, e->ciphertext, e->received}};
    }
}

void exchange_run(const Kem* kem, Exchange* exchange, KemOperation operation) {
    const KemJob job = exchange_job(exchange, operation);
    CHECK_OK(kem_run(kem, &job, 1));
}
