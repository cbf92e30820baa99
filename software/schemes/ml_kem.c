// ML-KEM. The names and the algorithms' numbers are those of FIPS 203.
#include "crypto/sampling.h"
#include "schemes/cca_key.h"
#include "schemes/encoding.h"

enum {
    Q = 3329,
    N = 256,
    Q_BITS = 12,
    ETA_2 = 2,
    MAX_RANK = 4,
    MAX_CIPHERTEXT_BYTES = 1568,
    XOF_BLOCK = 168,
};

typedef struct {
    unsigned k, eta_1, d_u, d_v;
} Level;

static const Divisor q = DIVISOR(Q, 11);

/// All that an operation holds outside the ring, so that one wipe clears it.
static UNINITIALISED struct {
    WORD_ALIGNED uint8_t message[2 * SEED_BYTES];  // m and the hash of the public key, or d and k.
    uint8_t key[2 * SEED_BYTES + 4];               // K or rho; then the PRF's input, a seed and its counter.
    uint8_t rejection[SEED_BYTES];
    uint8_t xof_input[SEED_BYTES + 4];
    uint8_t random[(MAX_RANK + 1) * 2 * ETA_2 * N / 8];  // From the PRF or the XOF.
} scratch;

static size_t vector_bytes(const Level* level) { return packed_bytes(level->k * N, Q_BITS); }

/// Encryption's slots are y (later e_1) and e_2, u and v, and the message. The public ones follow.
static unsigned secret_slots(const Level* level) { return 2 * level->k + 3; }

static Result finish(Engines* engines, unsigned slots) {
    wipe(&scratch, sizeof scratch);
    return engines_forget(engines, slots);
}

/// Algorithm 7 for each entry of A or of its transpose, by rows.
static void expand_matrix(const Level* level, Engines* engines, Slot slot, const uint8_t* rho,
                          bool transposed) {
    int32_t* out = ring_values(&engines->ring, slot, level->k * level->k);
    memcpy(scratch.xof_input, rho, SEED_BYTES);
    span_compute("expand");
    for (unsigned i = 0; i < level->k; i++) {
        for (unsigned j = 0; j < level->k; j++) {
            const int32_t* end = out + N;
            scratch.xof_input[SEED_BYTES + transposed] = (uint8_t)j;
            scratch.xof_input[SEED_BYTES + !transposed] = (uint8_t)i;
            hash_once(engines, SHAKE128, scratch.random, 3 * XOF_BLOCK, scratch.xof_input, SEED_BYTES + 2);
            out = sample_uniform(out, end, scratch.random, 3 * XOF_BLOCK, Q_BITS, Q);
            while (out < end) {
                hash_more(engines, scratch.random, XOF_BLOCK, NULL, 0);
                out = sample_uniform(out, end, scratch.random, XOF_BLOCK, Q_BITS, Q);
            }
        }
    }
    span_end();
}

/// Algorithm 8 on the PRF's next `count` outputs.
static void sample_noise(Engines* engines, Slot slot, unsigned count, unsigned eta) {
    const size_t bytes = packed_bytes(N, 2 * eta);
    uint8_t* input = scratch.key + SEED_BYTES;
    for (unsigned i = 0; i < count; i++, input[SEED_BYTES]++)
        hash_once(engines, SHAKE256, scratch.random + i * bytes, bytes, input, SEED_BYTES + 1);
    RING(&engines->ring, binomial, slot, count, scratch.random, eta);
}

/// G of the message, whose second half seeds the PRF.
static void derive_key_and_seed(Engines* engines, size_t message_bytes) {
    hash_once(engines, SHA3_512, scratch.key, 2 * SEED_BYTES, scratch.message, message_bytes);
    scratch.key[2 * SEED_BYTES] = 0;
}

/// Algorithms 13 and 16.
static Result keygen(const Scheme* scheme, Engines* engines, uint8_t* public_key, uint8_t* secret_key,
                     const uint8_t* coins) {
    const Level* level = scheme->level;
    Ring* ring = &engines->ring;
    const unsigned k = level->k;
    const Slot t = 0, s = k, e = 2 * k, a = 3 * k;

    memcpy(scratch.message, coins, SEED_BYTES);
    scratch.message[SEED_BYTES] = (uint8_t)k;
    derive_key_and_seed(engines, SEED_BYTES + 1);
    expand_matrix(level, engines, a, scratch.key, false);
    RING(ring, load, a, k * k, TRANSFORMED);
    sample_noise(engines, s, k, level->eta_1);
    sample_noise(engines, e, k, level->eta_1);
    ring_hold(ring, s, k, level->eta_1, SECRET_NEW_KEY);
    RING(ring, transform, s, 2 * k);
    for (unsigned i = 0; i < k; i++) RING(ring, inner_product, t + i, a + i * k, s, k, Q);
    RING(ring, add, t, k, e);

    RING(ring, store, t, 2 * k);
    encode(ring, public_key, t, k, Q_BITS);
    encode(ring, secret_key, s, k, Q_BITS);
    memcpy(public_key + vector_bytes(level), scratch.key, SEED_BYTES);
    key_complete(scheme, engines, SHA3_256, secret_key, public_key, coins);
    return finish(engines, a);
}

/// The slot of t, which follows the transposed matrix as a last row.
static Slot public_key_slot(const Level* level) { return secret_slots(level) + level->k * level->k; }

/// Algorithm 14 on `scratch.message`, with K and r derived from it. t has been decoded.
static void encrypt(const Level* level, Engines* engines, uint8_t* ciphertext, const uint8_t* public_key) {
    Ring* ring = &engines->ring;
    const unsigned k = level->k;
    const Slot y = 0, e = 0, u = k + 1, v = u + k, mu = v + 1, a = secret_slots(level);

    derive_key_and_seed(engines, 2 * SEED_BYTES);
    expand_matrix(level, engines, a, public_key + vector_bytes(level), true);
    RING(ring, load, a, k * k + k, TRANSFORMED);
    decompress(ring, mu, 1, scratch.message, 1, Q);
    RING(ring, load, mu, 1, COEFFICIENTS);

    sample_noise(engines, y, k, level->eta_1);
    ring_hold(ring, y, k, level->eta_1, SECRET_FRESH);
    RING(ring, transform, y, k);
    for (unsigned i = 0; i <= k; i++) RING(ring, inner_product, u + i, a + i * k, y, k, Q);
    RING(ring, inverse, u, k + 1);
    sample_noise(engines, e, k + 1, ETA_2);
    RING(ring, add, u, k + 1, e);
    RING(ring, add, v, 1, mu);

    RING(ring, store, u, k + 1);
    compress(ring, ciphertext, u, k, level->d_u, &q);
    compress(ring, ciphertext + packed_bytes(k * N, level->d_u), v, 1, level->d_v, &q);
}

/// Algorithm 15, into `scratch.message`.
static void decrypt(const Level* level, Engines* engines, const uint8_t* ciphertext,
                    const uint8_t* secret_key) {
    Ring* ring = &engines->ring;
    const unsigned k = level->k;
    const Slot s = 0, product = k, u = k + 1, w = u + k;

    if (!ring_has_key(ring)) {
        decode(ring, s, k, secret_key, Q_BITS);
        RING(ring, load, s, k, TRANSFORMED);
    }
    ring_hold(ring, s, k, level->eta_1, SECRET_KEY);
    decompress(ring, u, k, ciphertext, level->d_u, Q);
    decompress(ring, w, 1, ciphertext + packed_bytes(k * N, level->d_u), level->d_v, Q);
    RING(ring, load, u, k + 1, COEFFICIENTS);
    RING(ring, transform, u, k);
    RING(ring, inner_product, product, u, s, k, Q);
    RING(ring, inverse, product, 1);
    RING(ring, subtract, w, 1, product);
    RING(ring, store, w, 1);
    compress(ring, scratch.message, w, 1, 1, &q);
}

static bool is_reduced(const int32_t* values, size_t count) {
    int32_t room = 0;
    span_compute("check");
    for (const int32_t* end = values + count; values < end; values += 16) {
#pragma GCC unroll 16
        for (unsigned i = 0; i < 16; i++) room |= Q - 1 - values[i];
    }
    span_end();
    return room >= 0;
}

/// Algorithm 17, after the modulus check of section 7.2.
static Result encaps(const Scheme* scheme, Engines* engines, uint8_t* ciphertext, uint8_t* shared_secret,
                     const uint8_t* public_key, const uint8_t* coins) {
    const Level* level = scheme->level;
    const int32_t* t = decode(&engines->ring, public_key_slot(level), level->k, public_key, Q_BITS);
    if (!is_reduced(t, level->k * N)) return RESULT_BAD_PUBLIC_KEY;

    memcpy(scratch.message, coins, SEED_BYTES);
    hash_once(engines, SHA3_256, scratch.message + SEED_BYTES, SEED_BYTES, public_key,
              scheme->sizes.public_key);
    encrypt(level, engines, ciphertext, public_key);
    memcpy(shared_secret, scratch.key, SEED_BYTES);
    return finish(engines, secret_slots(level));
}

/// Algorithm 18.
static Result decaps(const Scheme* scheme, Engines* engines, uint8_t* shared_secret,
                     const uint8_t* ciphertext, const uint8_t* secret_key) {
    static UNINITIALISED WORD_ALIGNED uint8_t expected[MAX_CIPHERTEXT_BYTES];
    const Level* level = scheme->level;
    const uint8_t* public_key = key_public(scheme, secret_key);
    const size_t bytes = scheme->sizes.ciphertext;

    decrypt(level, engines, ciphertext, secret_key);
    memcpy(scratch.message + SEED_BYTES, key_hash(scheme, secret_key), SEED_BYTES);
    decode(&engines->ring, public_key_slot(level), level->k, public_key, Q_BITS);
    encrypt(level, engines, expected, public_key);

    hash_begin(engines, SHAKE256, key_z(scheme, secret_key), SEED_BYTES);
    hash_more(engines, scratch.rejection, SEED_BYTES, ciphertext, bytes);
    copy_either(equality_mask(expected, ciphertext, bytes), shared_secret, scratch.key, scratch.rejection,
                SEED_BYTES);
    wipe(expected, bytes);
    return finish(engines, secret_slots(level));
}

/// The hash check of section 7.3.
static Result check_key(const Scheme* scheme, Engines* engines, const uint8_t* secret_key) {
    WORD_ALIGNED uint8_t digest[SEED_BYTES];
    hash_once(engines, SHA3_256, digest, sizeof digest, key_public(scheme, secret_key),
              scheme->sizes.public_key);
    TRY(hash_forget(engines));
    return equality_mask(digest, key_hash(scheme, secret_key), sizeof digest) ? RESULT_OK
                                                                              : RESULT_BAD_KEY_HASH;
}

static const SchemeOperations operations = {keygen, encaps, decaps, check_key, true};
static const RingSpec ring_spec = {Q, {.prime = Q, .root = 17, .log_degree = 8, .paired = true}, NULL};

#define LEVEL(NAME, K, ETA_1, D_U, D_V)                 \
    {                                                   \
        (NAME), &operations, &ring_spec,                \
            {.keygen_coins = 2 * SEED_BYTES,            \
             .public_key = 384 * (K) + SEED_BYTES,      \
             .secret_key = 768 * (K) + 3 * SEED_BYTES,  \
             .ciphertext = 32 * ((D_U) * (K) + (D_V))}, \
            &(const Level) {                            \
            K, ETA_1, D_U, D_V                          \
        }                                               \
    }

const Scheme ml_kem_schemes[] = {LEVEL("ml-kem-512", 2, 3, 10, 4),
                                 LEVEL("ml-kem-768", 3, 2, 10, 4),
                                 LEVEL("ml-kem-1024", 4, 2, 11, 5),
                                 {0}};
