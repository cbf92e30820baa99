// What the test programs share. They check what they can themselves, and print the rest for Python to check.
#pragma once

#include "backends/kem.h"
#include "runtime/trap.h"

#define TEXT_OF(x) #x
#define LINE_TEXT(line) TEXT_OF(line)
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__ ":" LINE_TEXT(__LINE__), #condition))
#define CHECK_OK(call) CHECK((call) == RESULT_OK)

extern Node node;

/// Boots the node and closes the `boot` span. Also opens `kem`, unless that is NULL.
void boot(Kem* kem);

/// Fills bytes from a xorshift generator.
void fill(void* bytes, size_t count, uint32_t seed);

bool same(const void* a, const void* b, size_t count);

/// Prints a line: the name, a space, and the bytes in hexadecimal.
void show(const char* name, const void* bytes, size_t count);

/// The inputs and outputs of one key generation, encapsulation and decapsulation.
typedef struct {
    WORD_ALIGNED uint8_t keygen_coins[KEM_MAX_KEYGEN_COINS_BYTES];
    uint8_t encaps_coins[KEM_ENCAPS_COINS_BYTES];
    uint8_t public_key[KEM_MAX_PUBLIC_KEY_BYTES];
    uint8_t ciphertext[KEM_MAX_CIPHERTEXT_BYTES];
    uint8_t sent[KEM_SHARED_SECRET_BYTES];
    uint8_t received[KEM_SHARED_SECRET_BYTES];
    KemSecretKey secret_key;
} Exchange;

/// Draws the coins, and zeroes the rest.
void exchange_init(Exchange* exchange, uint32_t seed);
KemJob exchange_job(Exchange* exchange, KemOperation operation);
void exchange_run(const Kem* kem, Exchange* exchange, KemOperation operation);
