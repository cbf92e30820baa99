// The transform's inner products equal schoolbook ones, also at the extremes that no honest key reaches.
#include "crypto/saber_level.h"
#include "crypto/saber_ntt.h"
#include "support.h"

typedef enum { LARGEST, SMALLEST, RANDOM_EXTREMES, RANDOM } Pattern;

static Poly a[SABER_MAX_RANK], s[SABER_MAX_RANK];

static void choose(Poly* poly, Pattern pattern, int32_t least, int32_t most, uint32_t seed) {
    uint16_t random[POLY_DEGREE];
    fill(random, sizeof random, seed);
    for (unsigned i = 0; i < POLY_DEGREE; i++) {
        const bool high = pattern == LARGEST || (pattern == RANDOM_EXTREMES && random[i] % 2 == 1);
        poly->at[i] = pattern == RANDOM ? least + random[i] % (most - least + 1) : high ? most : least;
    }
}

static void add_schoolbook_product(Poly* sum, const Poly* left, const Poly* right) {
    for (unsigned i = 0; i < POLY_DEGREE; i++) {
        for (unsigned j = 0; j < POLY_DEGREE; j++) {
            const int32_t term = left->at[i] * right->at[j];
            sum->at[(i + j) % POLY_DEGREE] += i + j < POLY_DEGREE ? term : -term;
        }
    }
}

static void check_product(const SaberLevel* level, Pattern public_pattern, Pattern secret_pattern) {
    Poly expected = {0}, product;
    for (unsigned i = 0; i < level->rank; i++) {
        choose(&a[i], public_pattern, 0, (1 << SABER_Q_BITS) - 1, 2 * i);
        choose(&s[i], secret_pattern, -(int32_t)level->eta, (int32_t)level->eta, 2 * i + 1);
        add_schoolbook_product(&expected, &a[i], &s[i]);
        saber_ntt(&a[i]);
        saber_ntt_secret(&s[i]);
    }
    saber_inner_product(&product, a, s, level->rank);
    CHECK(same(&product, &expected, sizeof product));
}

int main(void) {
    boot(NULL);
    const SaberLevel* level = saber_level_named(node_text(&node, "scheme", "saber"));
    check_product(level, LARGEST, LARGEST);
    check_product(level, LARGEST, SMALLEST);
    check_product(level, RANDOM_EXTREMES, RANDOM_EXTREMES);
    check_product(level, RANDOM, RANDOM);
    return EXIT_PASSED;
}
