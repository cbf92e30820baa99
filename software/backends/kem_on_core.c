#include "backends/kem_on_core.h"

uint32_t kem_latest_serial;

static uint32_t next_serial(void) { return kem_latest_serial = kem_latest_serial % UINT32_MAX + 1; }

static Result start(const Kem* kem, unsigned unit, const KemJob* job) {
    (void)job;
    return unit < kem->units ? RESULT_OK : RESULT_BAD_ARGUMENT;
}

static Result run(const Scheme* scheme, Engines* engines, const KemJob* job) {
    const SchemeOperations* operations = scheme->operations;
    switch (job->operation) {
        case KEM_KEYGEN:
            engines->ring.keys.in_use = job->keygen.secret_key->serial = next_serial();
            return operations->keygen(scheme, engines, job->keygen.public_key, job->keygen.secret_key->bytes,
                                      job->keygen.coins);
        case KEM_ENCAPS:
            return operations->encaps(scheme, engines, job->encaps.ciphertext, job->encaps.shared_secret,
                                      job->encaps.public_key, job->encaps.coins);
        case KEM_DECAPS:
            engines->ring.keys.in_use = job->decaps.secret_key->serial;
            return operations->decaps(scheme, engines, job->decaps.shared_secret, job->decaps.ciphertext,
                                      job->decaps.secret_key->bytes);
    }
    return RESULT_BAD_ARGUMENT;
}

/// What a failed operation wrote may be secrets that were never masked.
static void wipe_outputs(const Kem* kem, const KemJob* job) {
    const KemSizes* sizes = &kem->sizes;
    switch (job->operation) {
        case KEM_KEYGEN:
            wipe(job->keygen.public_key, sizes->public_key);
            kem_forget_key(kem, job->keygen.secret_key);
            break;
        case KEM_ENCAPS:
            wipe(job->encaps.ciphertext, sizes->ciphertext);
            wipe(job->encaps.shared_secret, KEM_SHARED_SECRET_BYTES);
            break;
        case KEM_DECAPS: wipe(job->decaps.shared_secret, KEM_SHARED_SECRET_BYTES); break;
    }
}

static Result finish(const Kem* kem, unsigned unit, const KemJob* job) {
    (void)unit;
    const Result result = run(kem->scheme, kem->engines, job);
    if (result != RESULT_OK) wipe_outputs(kem, job);
    wipe_spills();
    return result;
}

static Result import_key(const Kem* kem, KemSecretKey* key, const uint8_t* standard) {
    const Scheme* scheme = kem->scheme;
    Result result = RESULT_OK;
    if (scheme->operations->check_key) result = scheme->operations->check_key(scheme, kem->engines, standard);
    if (result == RESULT_OK) result = ring_drop_key(&kem->engines->ring, key->serial);
    if (result == RESULT_OK) {
        memcpy(key->bytes, standard, kem->sizes.secret_key);
        key->serial = next_serial();
    }
    wipe_spills();
    return result;
}

static void export_key(const Kem* kem, uint8_t* standard, const KemSecretKey* key) {
    memcpy(standard, key->bytes, kem->sizes.secret_key);
}

Result kem_hash_on_engines(const Kem* kem, unsigned unit, KemHash function, uint8_t* digest,
                           const uint8_t* in, size_t bytes, size_t secret_bytes) {
    (void)unit, (void)secret_bytes;
    hash_once(kem->engines, function == KEM_SHA3_256 ? SHA3_256 : SHA3_512, digest, function, in, bytes);
    const Result result = hash_forget(kem->engines);
    wipe_spills();
    return result;
}

void kem_on_core_open(Kem* kem) {
    kem->units = 1;
    kem->start = start;
    kem->finish = finish;
    kem->import_key = import_key;
    kem->export_key = export_key;
    kem->hash = kem_hash_on_engines;
}
