// The schemes suit a multiplier that knows no transforms: a ring that holds only coefficients, converts at
// its edges by each slot's domain and multiplies by the schoolbook gives the same keys.
#include "schemes/scheme.h"
#include "support.h"

static Kem kem;
static const RingBackend* software;
static Ring* ring;
static Domain domains[32];
static int32_t held[RING_WORDS];

static int32_t* held_at(Slot slot) { return held + slot * ring_degree(ring); }

static void keep(Slot slot, Domain domain) {
    for (size_t i = 0; i < ring_degree(ring); i++)
        held_at(slot)[i] = ring_values(ring, slot, 1)[i] % (int32_t)ring->spec->modulus;
    domains[slot] = domain;
}

static void load(Ring* r, Slot slot, unsigned count, Domain domain) {
    CHECK(domain == COEFFICIENTS || !ring_is_lifted(r));
    if (domain == TRANSFORMED) software->inverse(r, slot, count);
    for (unsigned i = 0; i < count; i++) keep(slot + i, domain);
    memset(ring_values(r, slot, count), 0x5A, count * ring_degree(r) * sizeof(int32_t));
}

static void store(Ring* r, Slot slot, unsigned count) {
    for (; count > 0; count--, slot++) {
        CHECK(domains[slot] == COEFFICIENTS || !ring_is_lifted(r));
        memcpy(ring_values(r, slot, 1), held_at(slot), ring_degree(r) * sizeof(int32_t));
        if (domains[slot] == TRANSFORMED) software->transform(r, slot, 1);
        software->store(r, slot, 1);
    }
}

static void binomial(Ring* r, Slot slot, unsigned count, const uint8_t* bytes, unsigned eta) {
    software->binomial(r, slot, count, bytes, eta);
    load(r, slot, count, COEFFICIENTS);
}

static void gaussian(Ring* r, Slot slot, unsigned count, const uint8_t* seed) {
    software->gaussian(r, slot, count, seed);
    load(r, slot, count, COEFFICIENTS);
}

static void change_domain(Slot slot, unsigned count, Domain to) {
    for (; count > 0; count--, slot++) {
        CHECK(domains[slot] != to);
        domains[slot] = to;
    }
}

static void transform(Ring* r, Slot slot, unsigned count) {
    (void)r, change_domain(slot, count, TRANSFORMED);
}

static void inverse(Ring* r, Slot slot, unsigned count) { (void)r, change_domain(slot, count, COEFFICIENTS); }

static void inner_product(Ring* r, Slot product, Slot public, Slot secret, unsigned rank, uint32_t modulus) {
    const int32_t q = (int32_t)r->spec->modulus;
    const size_t n = ring_degree(r);
    int32_t* sum = memset(held_at(product), 0, n * sizeof(int32_t));
    for (; rank > 0; rank--, public++, secret++) {
        CHECK(domains[public] == TRANSFORMED && domains[secret] == TRANSFORMED);
        const int32_t* a = held_at(public);
        for (size_t j = 0; j < n; j++) {
            const int32_t s = (held_at(secret)[j] + q + q / 2) % q - q / 2;
            CHECK(-31 <= s && s <= 31);
            for (size_t i = 0; i < n; i++) sum[(i + j) & (n - 1)] += i + j < n ? a[i] * s : -a[i] * s;
        }
    }
    for (size_t i = 0; i < n; i++) sum[i] %= (int32_t)modulus;
    domains[product] = TRANSFORMED;
}

static void accumulate(Slot slot, unsigned count, Slot terms, int32_t sign) {
    CHECK(same(domains + slot, domains + terms, count * sizeof *domains));
    for (size_t i = 0; i < count * ring_degree(ring); i++) held_at(slot)[i] += sign * held_at(terms)[i];
}

static void add(Ring* r, Slot slot, unsigned count, Slot terms) {
    (void)r, accumulate(slot, count, terms, 1);
}

static void subtract(Ring* r, Slot slot, unsigned count, Slot terms) {
    (void)r, accumulate(slot, count, terms, -1);
}

static void run_all(Exchange* exchange) {
    exchange_init(exchange, 1);
    for (KemOperation operation = KEM_KEYGEN; operation <= KEM_DECAPS; operation++)
        exchange_run(&kem, exchange, operation);
}

int main(void) {
    static Exchange usual, plain;
    boot(&kem);
    run_all(&usual);
    ring = &kem.engines->ring;
    software = ring->backend;
    const RingBackend backend = {load,          store, binomial, gaussian,         transform, inverse,
                                 inner_product, add,   subtract, software->forget, NULL,      NULL};
    ring->backend = &backend;
    run_all(&plain);
    plain.secret_key.serial = usual.secret_key.serial;
    CHECK(same(&usual, &plain, sizeof usual));
    return EXIT_PASSED;
}
