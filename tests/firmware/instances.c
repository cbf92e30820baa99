// Every coprocessor on the node works at once, each on its own keys, and all agree with the software backend.
#include "registers/saber.h"
#include "schemes/scheme.h"
#include "support.h"

enum { MOST_UNITS = 16 };

static Exchange exchanges[MOST_UNITS], expected;

static bool is_done(unsigned unit) {
    DeviceInfo device;
    CHECK_OK(node_find(&node, "saber", unit, &device));
    return REGISTER(device.base, saber_t, status) & SABER__STATUS__DONE_bm;
}

/// Finishes in reverse order, so that the others' interrupts arrive during the wait for the last.
static void run_on_all(const Kem* kem, KemOperation operation) {
    KemJob jobs[MOST_UNITS];
    for (unsigned unit = 0; unit < kem->units; unit++) {
        jobs[unit] = exchange_job(&exchanges[unit], operation);
        CHECK_OK(kem->start(kem, unit, &jobs[unit]));
    }
    CHECK(!is_done(0));
    CHECK(kem->start(kem, 0, &jobs[0]) == RESULT_BUSY);
    for (unsigned unit = kem->units; unit-- > 0;) CHECK_OK(kem->finish(kem, unit, &jobs[unit]));
}

int main(void) {
    Kem kem, software;
    boot(&kem);
    CHECK_OK(kem_open(&software, &node, kem.scheme->name, "software"));
    CHECK(kem.start(&kem, kem.units, &(KemJob){0}) == RESULT_BAD_ARGUMENT);
    show("units", &kem.units, sizeof kem.units);

    for (unsigned unit = 0; unit < kem.units; unit++) exchange_init(&exchanges[unit], unit);
    for (KemOperation operation = KEM_KEYGEN; operation <= KEM_DECAPS; operation++)
        run_on_all(&kem, operation);

    for (unsigned unit = 0; unit < kem.units; unit++) {
        exchange_init(&expected, unit);
        for (KemOperation operation = KEM_KEYGEN; operation <= KEM_DECAPS; operation++) {
            exchange_run(&software, &expected, operation);
        }
        CHECK(same(&exchanges[unit], &expected, offsetof(Exchange, secret_key)));
    }
    return EXIT_PASSED;
}
