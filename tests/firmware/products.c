// A backend's inner products in a scheme's ring equal schoolbook ones, also at extremes that no honest key
// reaches, and in programs too long for an accelerator to hold.
#include "schemes/saber_level.h"
#include "support.h"

enum { MAX_RANK = 4, REPEATS = 300 };

typedef enum { LARGEST, SMALLEST, RANDOM_EXTREMES, RANDOM } Pattern;

static Kem kem;
static Ring* ring;
static int32_t expected[NTT_MAX_DEGREE];

static int32_t* choose(Slot slot, Pattern pattern, int32_t least, int32_t most) {
    uint16_t random[NTT_MAX_DEGREE];
    int32_t* values = ring_values(ring, slot, 1);
    fill(random, sizeof random, slot);
    for (unsigned i = 0; i < ring_degree(ring); i++) {
        const bool high = pattern == LARGEST || (pattern == RANDOM_EXTREMES && random[i] % 2 == 1);
        values[i] = pattern == RANDOM ? least + random[i] % (most - least + 1) : high ? most : least;
    }
    return values;
}

static void add_schoolbook_product(const int32_t* left, const int32_t* right) {
    const unsigned n = ring_degree(ring);
    for (unsigned k = 0; k < n; k++) {
        int64_t sum = expected[k];
        for (unsigned i = 0; i < n; i++)
            sum += (int64_t)left[i] * (i <= k ? right[k - i] : -right[k + n - i]);
        expected[k] = (int32_t)(sum % ring->spec->modulus);
    }
}

static void check_slot(Slot slot, int32_t factor) {
    const int32_t q = (int32_t)ring->spec->modulus;
    RING(ring, store, slot, 1);
    const int32_t* values = ring_values(ring, slot, 1);
    for (unsigned i = 0; i < ring_degree(ring); i++) {
        CHECK((values[i] - factor * expected[i]) % q == 0);
        CHECK(ring_is_lifted(ring) || (values[i] >= 0 && values[i] < q));
    }
}

static void check_product(Pattern public_pattern, Pattern secret_pattern) {
    const SaberLevel* saber = saber_level_of(kem.scheme);
    const unsigned rank = saber ? saber->rank : ring_degree(ring) == 256 ? MAX_RANK : 2;
    const int32_t most = saber ? 8191 : ring->spec->transform.paired ? 4095 : 65535;
    const int32_t bound = saber ? (int32_t)saber->eta : ring->backend->hold ? 7 : 0;
    const Slot a = 0, s = rank, product = 2 * rank, sum = product + 1;

    memset(expected, 0, sizeof expected);
    for (unsigned i = 0; i < rank; i++) {
        add_schoolbook_product(choose(a + i, public_pattern, 0, most),
                               choose(s + i, secret_pattern, -bound, bound ? bound : most));
    }
    RING(ring, load, a, 2 * rank, COEFFICIENTS);
    ring_hold(ring, s, rank, bound, SECRET_FRESH);
    RING(ring, transform, a, 2 * rank);
    if (ring->spec->transform.paired) {
        RING(ring, store, a, rank);
        RING(ring, load, a, rank, TRANSFORMED);
    }
    RING(ring, inner_product, product, a, s, rank, ring->spec->modulus);
    RING(ring, inverse, product, 1);
    check_slot(product, 1);

    memset(ring_values(ring, sum, 1), 0, ring_degree(ring) * sizeof(int32_t));
    RING(ring, load, sum, 1, COEFFICIENTS);
    for (unsigned i = 0; i < REPEATS; i++) {
        RING(ring, add, sum, 1, product);
        RING(ring, subtract, sum, 1, product);
    }
    RING(ring, subtract, sum, 1, product);
    check_slot(sum, -1);
    CHECK_OK(RING(ring, forget, sum + 1));
}

int main(void) {
    boot(&kem);
    ring = &kem.engines->ring;
    check_product(LARGEST, LARGEST);
    check_product(LARGEST, SMALLEST);
    check_product(RANDOM_EXTREMES, RANDOM_EXTREMES);
    check_product(RANDOM, RANDOM);
    return EXIT_PASSED;
}
