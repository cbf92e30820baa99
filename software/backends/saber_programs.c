// The steps are those of the authors' programs, with three changes. The public key's product comes before the
// matrix, so that FireSaber fits. Rejection hashes z as the standard says, where theirs returns z itself. And
// secrets are overwritten at the end.
#include "backends/saber_programs.h"

#include "registers/saber.h"

enum {
    SEED_WORDS = SEED_BYTES / SABER_WORD_BYTES,
    ENTRY_WORDS = SABER_Q_BITS * SABER_DEGREE / 64,  // A polynomial of the matrix.
    PRODUCT_WORDS = 16 * SABER_DEGREE / 64,          // A polynomial as the multiplier writes it.
};

static unsigned words(size_t bytes) { return bytes / SABER_WORD_BYTES; }

static uint32_t mode_of(const SaberLevel* level) {
    if (level->rank == 2) return SABER__MODE__VALUE__LIGHTSABER;
    return level->rank == 3 ? SABER__MODE__VALUE__SABER : SABER__MODE__VALUE__FIRESABER;
}

static void copy(SaberProgram* program, unsigned to, unsigned from, unsigned count) {
    saber_program_add(program, SABER_COPY, to, from, count);
}

/// Overwrites words `from` to `end` with public data: the device has no source of zeros.
static void cover(SaberProgram* program, unsigned from, unsigned end) {
    copy(program, from, SABER_AT_PUBLIC, end - from);
}

static void sample_secret(SaberProgram* program, const SaberLevel* level, unsigned seed) {
    saber_program_hash(program, SABER_SHAKE128, SABER_AT_MATRIX, level->noise_bytes, seed, SEED_BYTES);
    saber_program_add(program, SABER_SAMPLE, SABER_AT_SECRET, SABER_AT_MATRIX, 0);
}

static void expand_matrix(SaberProgram* program, const SaberLevel* level) {
    saber_program_hash(program, SABER_SHAKE128, SABER_AT_MATRIX, level->matrix_bytes, SABER_AT_RHO,
                       SEED_BYTES);
}

static void transpose_matrix(SaberProgram* program, const SaberLevel* level) {
    for (unsigned row = 1; row < level->rank; row++) {
        for (unsigned column = 0; column < row; column++) {
            const unsigned lower = SABER_AT_MATRIX + (row * level->rank + column) * ENTRY_WORDS;
            const unsigned upper = SABER_AT_MATRIX + (column * level->rank + row) * ENTRY_WORDS;
            copy(program, SABER_AT_PRODUCTS, lower, ENTRY_WORDS);
            copy(program, lower, upper, ENTRY_WORDS);
            copy(program, upper, SABER_AT_PRODUCTS, ENTRY_WORDS);
        }
    }
}

/// Rounds A s to `out`. Each product lands below its own row, on rows that have been used.
static void multiply_matrix(SaberProgram* program, const SaberLevel* level, unsigned out) {
    for (unsigned row = 0; row < level->rank; row++) {
        saber_program_add(program, SABER_VMUL13, SABER_AT_PRODUCTS + row * PRODUCT_WORDS,
                          SABER_AT_MATRIX + row * level->rank * ENTRY_WORDS, SABER_AT_SECRET);
    }
    saber_program_add(program, SABER_ADDROUND, out, SABER_AT_PRODUCTS, 0);
}

/// Leaves the inner product of s and a rounded vector at PRODUCTS.
static void multiply_vector(SaberProgram* program, unsigned vector) {
    saber_program_add(program, SABER_BS2POLVECP, SABER_AT_MATRIX, vector, 0);
    saber_program_add(program, SABER_VMUL10, SABER_AT_PRODUCTS, SABER_AT_MATRIX, SABER_AT_SECRET);
}

/// From m and the public key's hash to the pre-key and the ciphertext.
static void encrypt(SaberProgram* program, const SaberPrograms* programs) {
    const SaberLevel* level = programs->level;
    saber_program_hash(program, SABER_SHA3_512, SABER_AT_PRE_KEY, 2 * SEED_BYTES, SABER_AT_MESSAGE,
                       2 * SEED_BYTES);
    sample_secret(program, level, SABER_AT_NOISE_SEED);
    multiply_vector(program, programs->public_key);
    saber_program_add(program, SABER_ADDPACK, SABER_AT_C_M, SABER_AT_PRODUCTS, SABER_AT_MESSAGE);
    expand_matrix(program, level);
    multiply_matrix(program, level, programs->ciphertext);
    copy(program, programs->ciphertext + words(level->vector_bytes), SABER_AT_C_M,
         words(packed_bytes(SABER_DEGREE, level->t_bits)));
}

/// Derives the shared secret, then covers the words below `secrets_end` and all the small secrets.
static void conclude(SaberProgram* program, const SaberLevel* level, unsigned ciphertext,
                     unsigned secrets_end) {
    saber_program_hash(program, SABER_SHA3_256, SABER_AT_NOISE_SEED, SEED_BYTES, ciphertext,
                       level->ciphertext_bytes);
    saber_program_hash(program, SABER_SHA3_256, SABER_AT_SHARED_SECRET, SEED_BYTES, SABER_AT_PRE_KEY,
                       2 * SEED_BYTES);
    cover(program, SABER_AT_PRODUCTS, secrets_end);
    cover(program, SABER_AT_MESSAGE, SABER_AT_SHARED_SECRET);
    saber_program_end(program);
}

static void build_keygen(SaberPrograms* programs) {
    const SaberLevel* level = programs->level;
    SaberProgram* program = &programs->keygen;
    saber_program_begin(program, mode_of(level));
    saber_program_hash(program, SABER_SHAKE128, SABER_AT_RHO, SEED_BYTES, SABER_AT_RHO, SEED_BYTES);
    sample_secret(program, level, SABER_AT_MESSAGE);
    expand_matrix(program, level);
    transpose_matrix(program, level);
    multiply_matrix(program, level, programs->public_key);
    saber_program_hash(program, SABER_SHA3_256, SABER_AT_KEY_HASH, SEED_BYTES, programs->public_key,
                       level->public_key_bytes);
    cover(program, SABER_AT_PRODUCTS, SABER_AT_PRODUCTS + level->rank * PRODUCT_WORDS);
    copy(program, SABER_AT_MESSAGE, SABER_AT_RHO, SEED_WORDS);
    saber_program_end(program);
}

static void build_encaps(SaberPrograms* programs) {
    const SaberLevel* level = programs->level;
    SaberProgram* program = &programs->encaps;
    saber_program_begin(program, mode_of(level));
    saber_program_hash(program, SABER_SHA3_256, SABER_AT_MESSAGE, SEED_BYTES, SABER_AT_MESSAGE, SEED_BYTES);
    saber_program_hash(program, SABER_SHA3_256, SABER_AT_KEY_HASH, SEED_BYTES, programs->public_key,
                       level->public_key_bytes);
    encrypt(program, programs);
    conclude(program, level, programs->ciphertext, programs->ciphertext);
}

static void build_decaps(SaberPrograms* programs) {
    const SaberLevel* level = programs->level;
    const unsigned ciphertext_words = words(level->ciphertext_bytes);
    SaberProgram* program = &programs->decaps;
    saber_program_begin(program, mode_of(level));
    multiply_vector(program, SABER_AT_RECEIVED);
    saber_program_add(program, SABER_UNPACK, SABER_AT_MESSAGE, SABER_AT_PRODUCTS,
                      SABER_AT_RECEIVED + words(level->vector_bytes));
    encrypt(program, programs);
    if (programs->decaps_is_split) {
        saber_program_end(program);
        program = &programs->decaps_rest;
        saber_program_begin(program, mode_of(level));
    }
    saber_program_verify(program, SABER_AT_RECEIVED, programs->ciphertext, ciphertext_words);
    saber_program_add(program, SABER_CMOV, SABER_AT_PRE_KEY, SABER_AT_Z, SABER_AT_PRE_KEY);
    // When the two ciphertexts differ, the one made here is a secret too.
    conclude(program, level, SABER_AT_RECEIVED, programs->ciphertext + ciphertext_words);
}

void saber_programs_build(SaberPrograms* programs, const SaberLevel* level) {
    programs->level = level;
    programs->public_key = SABER_AT_RHO - words(level->vector_bytes);
    programs->ciphertext = SABER_AT_PRODUCTS + level->rank * PRODUCT_WORDS;
    programs->decaps_is_split = SABER_AT_MATRIX + words(level->matrix_bytes) > SABER_AT_RECEIVED;
    build_keygen(programs);
    build_encaps(programs);
    build_decaps(programs);
}
