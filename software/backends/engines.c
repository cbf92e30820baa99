#include "backends/engines.h"

#include "runtime/span.h"

static void take_step(Engines* engines, const HashStep* step) {
    span_compute("hash");
    if (engines->hashed == RESULT_OK) engines->hashed = engines->hasher.step(step);
    // Rejection sampling accepts zeros, so it ends even now.
    if (engines->hashed != RESULT_OK && step->out) memset(step->out, 0, step->out_bytes);
    span_end();
}

void hash_once(Engines* engines, Sha3Function function, uint8_t* out, size_t out_bytes, const uint8_t* in,
               size_t in_bytes) {
    take_step(engines, &(HashStep){function, true, in, in_bytes, out, out_bytes});
}

void hash_begin(Engines* engines, Sha3Function function, const uint8_t* in, size_t in_bytes) {
    hash_once(engines, function, NULL, 0, in, in_bytes);
}

void hash_more(Engines* engines, uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes) {
    take_step(engines, &(HashStep){.in = in, .in_bytes = in_bytes, .out = out, .out_bytes = out_bytes});
}

Result hash_forget(Engines* engines) {
    const Result result = first_failure(engines->hashed, engines->hasher.forget());
    engines->hashed = RESULT_OK;
    return result;
}

Result engines_forget(Engines* engines, unsigned secret_slots) {
    span_compute("wipe");
    const Result hashed = hash_forget(engines);
    const Result computed = RING(&engines->ring, forget, secret_slots);
    span_end();
    return first_failure(hashed, computed);
}
