// Polynomial products modulo 3329 by the number-theoretic transform, with Montgomery reduction.
#include "bench.h"

enum { N = 256, Q = 3329, Q_INVERSE = -3327, MONTGOMERY_ONE = 2285, ROOT = 17 };

static int16_t twiddles[N / 2];

static int16_t multiply(int16_t a, int16_t b) {
    const int32_t product = a * b;
    return (int16_t)((product - (int16_t)((int16_t)product * Q_INVERSE) * Q) >> 16);
}

static int16_t reduce(int32_t a) { return (int16_t)(a - ((a * 20159 + (1 << 25)) >> 26) * Q); }

static void forward(int16_t* p) {
    for (int span = N / 2, k = 1; span >= 2; span /= 2) {
        for (int16_t* low = p; low < p + N; low += 2 * span, ++k) {
            for (int j = 0; j < span; ++j) {
                const int16_t t = multiply(twiddles[k], low[j + span]);
                low[j + span] = (int16_t)(low[j] - t);
                low[j] = (int16_t)(low[j] + t);
            }
        }
    }
    for (int i = 0; i < N; ++i) p[i] = reduce(p[i]);
}

static void backward(int16_t* p) {
    for (int span = 2, k = N / 2 - 1; span < N; span *= 2) {
        for (int16_t* low = p; low < p + N; low += 2 * span, --k) {
            for (int j = 0; j < span; ++j) {
                const int16_t t = low[j];
                low[j] = reduce(t + low[j + span]);
                low[j + span] = multiply(twiddles[k], (int16_t)(low[j + span] - t));
            }
        }
    }
}

static void multiply_pairs(int16_t* a, const int16_t* b) {
    for (int i = 0; i < N; i += 2) {
        const int16_t twiddle = (int16_t)(i % 4 ? -twiddles[N / 4 + i / 4] : twiddles[N / 4 + i / 4]);
        const int16_t even =
            (int16_t)(multiply(a[i], b[i]) + multiply(multiply(a[i + 1], b[i + 1]), twiddle));
        a[i + 1] = (int16_t)(multiply(a[i], b[i + 1]) + multiply(a[i + 1], b[i]));
        a[i] = even;
    }
}

uint32_t run(void) {
    for (int i = 0, power = MONTGOMERY_ONE; i < N / 2; ++i, power = power * ROOT % Q) {
        int reversed = 0;
        for (int bit = 0; bit < 7; ++bit) reversed |= (i >> bit & 1) << (6 - bit);
        twiddles[reversed] = (int16_t)power;
    }
    uint32_t seed = 1, checksum = 0;
    int16_t a[N], b[N];
    for (int round = 0; round < 50000; ++round) {
        for (int i = 0; i < N; ++i) {
            const uint32_t bits = next_random(&seed);
            a[i] = (int16_t)(bits & 2047);
            b[i] = (int16_t)((bits >> 30) - (bits >> 28 & 3));
        }
        forward(a);
        forward(b);
        multiply_pairs(a, b);
        backward(a);
        for (int i = 0; i < N; ++i) checksum = mix(checksum, (uint16_t)a[i]);
    }
    return checksum;
}
