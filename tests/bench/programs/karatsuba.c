// Products of polynomials with 16-bit coefficients, by Karatsuba's method down to schoolbook loops.
#include "bench.h"

enum { N = 256, SCHOOLBOOK = 16 };

/// The product and the scratch space each hold 2n coefficients.
static void multiply(uint16_t* product, const uint16_t* a, const uint16_t* b, int n, uint16_t* scratch) {
    if (n == SCHOOLBOOK) {
        for (int k = 0; k < 2 * n; ++k) {
            uint32_t sum = 0;
            for (int i = k < n ? 0 : k - n + 1; i <= k && i < n; ++i) sum += (uint32_t)a[i] * b[k - i];
            product[k] = (uint16_t)sum;
        }
        return;
    }
    const int half = n / 2;
    uint16_t* middle = scratch;
    for (int i = 0; i < half; ++i) {
        product[i] = a[i] + a[half + i];
        product[half + i] = b[i] + b[half + i];
    }
    multiply(middle, product, product + half, half, scratch + n);
    multiply(product, a, b, half, scratch + n);
    multiply(product + n, a + half, b + half, half, scratch + n);
    for (int i = 0; i < n; ++i) middle[i] -= product[i] + product[n + i];
    for (int i = 0; i < n; ++i) product[half + i] += middle[i];
}

uint32_t run(void) {
    uint16_t a[N], b[N], product[2 * N], scratch[2 * N];
    uint32_t seed = 2, checksum = 0;
    for (int round = 0; round < 9000; ++round) {
        for (int i = 0; i < N; ++i) {
            a[i] = next_random(&seed) & 0x1fff;
            b[i] = (uint16_t)((seed >> 29) - 4);
        }
        multiply(product, a, b, N, scratch);
        for (int i = 0; i < N; ++i) checksum = mix(checksum, (product[i] - product[N + i]) & 0x1fff);
    }
    return checksum;
}
