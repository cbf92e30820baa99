// Saber on the core. Its secret keys are in the standard encoding, and a job's work is done when it finishes.
#include "backends/saber_backends.h"
#include "crypto/saber_kem.h"
#include "crypto/sha3.h"

static Result start(const Kem* kem, unsigned unit, const KemJob* job) {
    (void)job;
    return unit < kem->units ? RESULT_OK : RESULT_BAD_ARGUMENT;
}

static Result finish(const Kem* kem, unsigned unit, const KemJob* job) {
    (void)unit;
    const SaberLevel* level = kem->state;
    switch (job->operation) {
        case KEM_KEYGEN:
            saber_keygen(level, job->keygen.public_key, job->keygen.secret_key->bytes, job->keygen.coins);
            break;
        case KEM_ENCAPS:
            saber_encaps(level, job->encaps.ciphertext, job->encaps.shared_secret, job->encaps.public_key,
                         job->encaps.coins);
            break;
        case KEM_DECAPS:
            saber_decaps(level, job->decaps.shared_secret, job->decaps.ciphertext,
                         job->decaps.secret_key->bytes);
            break;
    }
    return RESULT_OK;
}

static Result import_key(const Kem* kem, KemSecretKey* key, const uint8_t* standard) {
    if (!saber_secret_key_is_valid(kem->state, standard)) return RESULT_BAD_SECRET_KEY;
    memcpy(key->bytes, standard, kem->sizes.secret_key);
    return RESULT_OK;
}

static void export_key(const Kem* kem, uint8_t* standard, const KemSecretKey* key) {
    memcpy(standard, key->bytes, kem->sizes.secret_key);
}

static Result hash(const Kem* kem, unsigned unit, KemHash function, uint8_t* digest, const uint8_t* in,
                   size_t bytes, size_t secret_bytes) {
    (void)kem, (void)unit, (void)secret_bytes;
    sha3(function == KEM_SHA3_256 ? SHA3_256 : SHA3_512, digest, function, in, bytes);
    wipe_spills();
    return RESULT_OK;
}

Result saber_software_open(Kem* kem, const Node* node, const char* scheme) {
    (void)node;
    const SaberLevel* level = saber_level_named(scheme);
    if (!level) return RESULT_UNSUPPORTED;
    *kem =
        (Kem){level->name, saber_sizes(level), 1, (void*)level, start, finish, import_key, export_key, hash};
    return RESULT_OK;
}
