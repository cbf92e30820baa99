// Branches that no predictor can learn: quicksort, then binary searches, on random keys.
#include "bench.h"

enum { COUNT = 50000, SHORT_RUN = 12 };

static uint32_t keys[COUNT];

static void insertion_sort(uint32_t* first, const uint32_t* last) {
    for (uint32_t* next = first + 1; next <= last; ++next) {
        const uint32_t key = *next;
        uint32_t* hole = next;
        for (; hole > first && hole[-1] > key; --hole) *hole = hole[-1];
        *hole = key;
    }
}

static void quicksort(uint32_t* first, uint32_t* last) {
    while (last - first > SHORT_RUN) {
        const uint32_t pivot = first[(last - first) / 2];
        uint32_t *low = first, *high = last;
        while (low <= high) {
            while (*low < pivot) ++low;
            while (*high > pivot) --high;
            if (low > high) break;
            const uint32_t key = *low;
            *low++ = *high;
            *high-- = key;
        }
        quicksort(first, high);
        first = low;
    }
    insertion_sort(first, last);
}

static uint32_t rank(uint32_t key) {
    uint32_t low = 0, high = COUNT;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (keys[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t run(void) {
    uint32_t seed = 4, checksum = 0;
    for (int round = 0; round < 120; ++round) {
        for (int i = 0; i < COUNT; ++i) keys[i] = next_random(&seed);
        quicksort(keys, keys + COUNT - 1);
        for (int i = 0; i < COUNT / 4; ++i) checksum = mix(checksum, rank(next_random(&seed)));
    }
    return checksum;
}
