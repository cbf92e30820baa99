// Names follow the Saber specification: the matrix A, the secret s, the rounded vector b and the product v.
#include "crypto/saber_kem.h"

#include "crypto/saber_ntt.h"
#include "crypto/saber_secret.h"
#include "crypto/sha3.h"
#include "runtime/span.h"

enum {
    SEED = SABER_SEED_BYTES,
    H1 = 1 << (SABER_Q_BITS - SABER_P_BITS - 1),  // Turns the shift from q to p into rounding.
};

/// Every secret that an operation holds, so that one wipe clears them.
typedef struct {
    Poly s[SABER_MAX_RANK];  // Transformed.
    Poly v;
    WORD_ALIGNED uint8_t noise[SABER_MAX_NOISE_BYTES];
    WORD_ALIGNED uint8_t message[2 * SEED];  // m, then the hash of the public key.
    WORD_ALIGNED uint8_t key[2 * SEED];  // The pre-key, then the seed of s, later the hash of the ciphertext.
} Secrets;

static void hash(Sha3Function function, uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes) {
    span_compute("hash");
    sha3(function, out, out_bytes, in, in_bytes);
    span_end();
}

static void forget(Secrets* secrets) {
    wipe(secrets, sizeof *secrets);
    wipe_spills();
}

/// Samples s from a seed. Also stores it at `packed`, unless that is NULL.
static void sample_secret(const SaberLevel* level, Secrets* secrets, const uint8_t* seed, uint8_t* packed) {
    hash(SHAKE128, secrets->noise, level->noise_bytes, seed, SEED);
    span_compute("sample");
    for (unsigned i = 0; i < level->rank; i++) {
        poly_sample_binomial(&secrets->s[i], secrets->noise + i * poly_bytes(2 * level->eta), level->eta);
        if (packed) poly_pack(packed + i * poly_bytes(SABER_Q_BITS), &secrets->s[i], SABER_Q_BITS, 0, 0);
    }
    span_end();
}

static void transform_secret(const SaberLevel* level, Secrets* secrets) {
    for (unsigned i = 0; i < level->rank; i++) saber_ntt_secret(&secrets->s[i]);
}

/// Sets v to the inner product of s and a public vector, whose packed polynomials are `stride` bytes apart.
static void multiply_vector(const SaberLevel* level, Secrets* secrets, const uint8_t* vector, unsigned width,
                            size_t stride) {
    Poly a[SABER_MAX_RANK];
    for (unsigned i = 0; i < level->rank; i++) {
        poly_unpack(&a[i], vector + i * stride, width);
        saber_ntt(&a[i]);
    }
    saber_inner_product(&secrets->v, a, secrets->s, level->rank);
    wipe_spills();  // Those of the inner product lie below `a`, out of reach of the operation's last wipe.
}

/// Expands A from its seed, transforms s, and packs A s or its transposed form, rounded to p.
static void multiply_matrix(const SaberLevel* level, Secrets* secrets, uint8_t* b, const uint8_t* seed,
                            bool transposed) {
    WORD_ALIGNED uint8_t matrix[SABER_MAX_RANK * SABER_MAX_RANK * SABER_Q_BITS * POLY_DEGREE / 8];
    hash(SHAKE128, matrix, level->matrix_bytes, seed, SEED);

    span_compute("multiply");
    transform_secret(level, secrets);
    const size_t entry = poly_bytes(SABER_Q_BITS), row = level->rank * entry;
    for (unsigned i = 0; i < level->rank; i++) {
        multiply_vector(level, secrets, matrix + i * (transposed ? entry : row), SABER_Q_BITS,
                        transposed ? row : entry);
        poly_pack(b + i * poly_bytes(SABER_P_BITS), &secrets->v, SABER_P_BITS, H1,
                  SABER_Q_BITS - SABER_P_BITS);
    }
    span_end();
}

/// Derives the pre-key and the seed of s from `secrets->message`, and encrypts m with that s.
static void encrypt(const SaberLevel* level, Secrets* secrets, uint8_t* ciphertext,
                    const uint8_t* public_key) {
    hash(SHA3_512, secrets->key, 2 * SEED, secrets->message, 2 * SEED);
    sample_secret(level, secrets, secrets->key + SEED, NULL);
    multiply_matrix(level, secrets, ciphertext, public_key + level->vector_bytes, false);

    span_compute("multiply");
    multiply_vector(level, secrets, public_key, SABER_P_BITS, poly_bytes(SABER_P_BITS));
    Poly* m = &secrets->s[0];
    poly_unpack(m, secrets->message, 1);
#pragma GCC unroll 8
    for (unsigned i = 0; i < POLY_DEGREE; i++) secrets->v.at[i] -= m->at[i] << (SABER_P_BITS - 1);
    poly_pack(ciphertext + level->vector_bytes, &secrets->v, level->t_bits, H1, SABER_P_BITS - level->t_bits);
    span_end();
}

/// Recovers m into `secrets->message`.
static void decrypt(const SaberLevel* level, Secrets* secrets, const uint8_t* ciphertext,
                    const uint8_t* secret_key) {
    span_compute("multiply");
    for (unsigned i = 0; i < level->rank; i++) {
        saber_secret_unpack(&secrets->s[i], secret_key + i * poly_bytes(SABER_Q_BITS));
    }
    transform_secret(level, secrets);
    multiply_vector(level, secrets, ciphertext, SABER_P_BITS, poly_bytes(SABER_P_BITS));

    const unsigned dropped = SABER_P_BITS - level->t_bits;
    const int32_t h2 = (1 << (SABER_P_BITS - 2)) - (1 << (dropped - 1)) + H1;
    Poly* c = &secrets->s[0];
    poly_unpack(c, ciphertext + level->vector_bytes, level->t_bits);
#pragma GCC unroll 8
    for (unsigned i = 0; i < POLY_DEGREE; i++) secrets->v.at[i] -= c->at[i] << dropped;
    poly_pack(secrets->message, &secrets->v, 1, h2, SABER_P_BITS - 1);
    span_end();
}

static void derive_shared_secret(const SaberLevel* level, Secrets* secrets, uint8_t* shared_secret,
                                 const uint8_t* ciphertext) {
    hash(SHA3_256, secrets->key + SEED, SEED, ciphertext, level->ciphertext_bytes);
    hash(SHA3_256, shared_secret, SEED, secrets->key, 2 * SEED);
}

void saber_keygen(const SaberLevel* level, uint8_t* public_key, uint8_t* secret_key, const uint8_t* coins) {
    Secrets secrets;
    uint8_t* matrix_seed = public_key + level->vector_bytes;
    hash(SHAKE128, matrix_seed, SEED, coins, SEED);
    sample_secret(level, &secrets, coins + SEED, secret_key);
    multiply_matrix(level, &secrets, public_key, matrix_seed, true);

    uint8_t* key_hash = secret_key + level->secret_bytes + level->public_key_bytes;
    memcpy(secret_key + level->secret_bytes, public_key, level->public_key_bytes);
    hash(SHA3_256, key_hash, SEED, public_key, level->public_key_bytes);
    memcpy(key_hash + SEED, coins + 2 * SEED, SEED);
    forget(&secrets);
}

void saber_encaps(const SaberLevel* level, uint8_t* ciphertext, uint8_t* shared_secret,
                  const uint8_t* public_key, const uint8_t* coins) {
    Secrets secrets;
    hash(SHA3_256, secrets.message, SEED, coins, SEED);
    hash(SHA3_256, secrets.message + SEED, SEED, public_key, level->public_key_bytes);
    encrypt(level, &secrets, ciphertext, public_key);
    derive_shared_secret(level, &secrets, shared_secret, ciphertext);
    forget(&secrets);
}

bool saber_secret_key_is_valid(const SaberLevel* level, const uint8_t* secret_key) {
    WORD_ALIGNED uint8_t compact[SABER_MAX_RANK * POLY_DEGREE / 2];
    const bool valid = saber_secret_compact(level, compact, secret_key);
    wipe(compact, sizeof compact);
    return valid;
}

void saber_decaps(const SaberLevel* level, uint8_t* shared_secret, const uint8_t* ciphertext,
                  const uint8_t* secret_key) {
    const uint8_t* public_key = secret_key + level->secret_bytes;
    const uint8_t* key_hash = public_key + level->public_key_bytes;
    const Word* z = (const Word*)(key_hash + SEED);
    Secrets secrets;
    WORD_ALIGNED uint8_t expected[SABER_MAX_CIPHERTEXT_BYTES];

    decrypt(level, &secrets, ciphertext, secret_key);
    memcpy(secrets.message + SEED, key_hash, SEED);
    encrypt(level, &secrets, expected, public_key);

    const uint32_t genuine = equality_mask(expected, ciphertext, level->ciphertext_bytes);
    Word* key = (Word*)secrets.key;
    for (size_t i = 0; i < SEED / sizeof(Word); i++) key[i] = (key[i] & genuine) | (z[i] & ~genuine);
    derive_shared_secret(level, &secrets, shared_secret, ciphertext);
    wipe(expected, sizeof expected);
    forget(&secrets);
}
