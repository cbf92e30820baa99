// Code that we did not write: the C library's formatting, parsing and sorting, and soft floating point.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

enum { COUNT = 200 };

static int compare(const void* a, const void* b) {
    const double x = *(const double*)a, y = *(const double*)b;
    return (x > y) - (x < y);
}

uint32_t run(void) {
    uint32_t seed = 7, checksum = 0;
    double numbers[COUNT];
    char text[64];
    for (int round = 0; round < 300; ++round) {
        for (int i = 0; i < COUNT; ++i) {
            const double x = next_random(&seed) / 65536.0;
            snprintf(text, sizeof text, "%.9g %d", sqrt(x) * sin(x), i);
            numbers[i] = strtod(text, NULL);
        }
        qsort(numbers, COUNT, sizeof numbers[0], compare);
        for (int i = 0; i < COUNT; ++i) checksum = mix(checksum, (uint32_t)(int32_t)(numbers[i] * 1e6));
    }
    return checksum;
}
