#include "backends/kem.h"

#include "backends/saber_backends.h"
#include "runtime/span.h"
#include "runtime/trap.h"

/// Each entry answers RESULT_UNSUPPORTED for schemes that are not its own. Keep catalog.toml in step.
static const struct {
    const char* backend;
    Result (*open)(Kem* kem, const Node* node, const char* scheme);
} implementations[] = {
    {"software", saber_software_open},
    {"saber", saber_coprocessor_open},
};

Result kem_open(Kem* kem, const Node* node, const char* scheme, const char* backend) {
    for (size_t i = 0; i < sizeof implementations / sizeof *implementations; i++) {
        if (strcmp(backend, implementations[i].backend) != 0) continue;
        const Result result = implementations[i].open(kem, node, scheme);
        if (result != RESULT_UNSUPPORTED) return result;
    }
    return RESULT_UNSUPPORTED;
}

void kem_open_from_arguments(Kem* kem, const Node* node) {
    const char* backend = node_text(node, "backend", "software");
    const Result result = kem_open(kem, node, node_text(node, "scheme", "saber"), backend);
    if (result != RESULT_OK) fail(backend, result_text(result));
}

static const char* operation_name(KemOperation operation) {
    static const char* const names[] = {
        [KEM_KEYGEN] = "keygen", [KEM_ENCAPS] = "encaps", [KEM_DECAPS] = "decaps"};
    return names[operation];
}

/// Starts a job on each of the first `count` units, then finishes all that started, even after a failure.
static Result run_together(const Kem* kem, const KemJob* jobs, unsigned count) {
    Result result = RESULT_OK;
    unsigned started = 0;
    for (; started < count; started++) {
        span_compute(operation_name(jobs[started].operation));
        result = kem->start(kem, started, &jobs[started]);
        if (result == RESULT_OK && count == 1) result = kem->finish(kem, 0, jobs);
        span_end();
        if (result != RESULT_OK) break;
    }
    for (unsigned unit = 0; count > 1 && unit < started; unit++) {
        span_compute(operation_name(jobs[unit].operation));
        const Result finished = kem->finish(kem, unit, &jobs[unit]);
        span_end();
        if (result == RESULT_OK) result = finished;
    }
    return result;
}

Result kem_run(const Kem* kem, const KemJob* jobs, unsigned count) {
    for (unsigned first = 0; first < count; first += kem->units) {
        TRY(run_together(kem, jobs + first, count - first < kem->units ? count - first : kem->units));
    }
    return RESULT_OK;
}
