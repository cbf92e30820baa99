#include "crypto/saber_level.h"

#define BYTES(polynomials, width) ((polynomials) * (width) * POLY_DEGREE / 8)
#define LEVEL(NAME, RANK, ETA, T_BITS)                                 \
    {.name = (NAME),                                                   \
     .rank = (RANK),                                                   \
     .eta = (ETA),                                                     \
     .t_bits = (T_BITS),                                               \
     .noise_bytes = BYTES(RANK, 2 * (ETA)),                            \
     .matrix_bytes = BYTES((RANK) * (RANK), SABER_Q_BITS),             \
     .vector_bytes = BYTES(RANK, SABER_P_BITS),                        \
     .public_key_bytes = BYTES(RANK, SABER_P_BITS) + SABER_SEED_BYTES, \
     .ciphertext_bytes = BYTES(RANK, SABER_P_BITS) + BYTES(1, T_BITS), \
     .secret_bytes = BYTES(RANK, SABER_Q_BITS),                        \
     .secret_key_bytes = BYTES(RANK, SABER_Q_BITS + SABER_P_BITS) + 3 * SABER_SEED_BYTES}

static const SaberLevel levels[] = {LEVEL("lightsaber", 2, 5, 3), LEVEL("saber", 3, 4, 4),
                                    LEVEL("firesaber", 4, 3, 6)};

const SaberLevel* saber_level_named(const char* name) {
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        if (strcmp(name, levels[i].name) == 0) return &levels[i];
    }
    return NULL;
}
