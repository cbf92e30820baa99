// Division by a constant in constant time, which the divide instruction of many cores does not give.
#pragma once

#include "runtime/memory.h"

typedef struct {
    uint32_t value, reciprocal, shift;
} Divisor;

/// `value` lies strictly between 2^`log2` and twice that.
#define DIVISOR(value, log2) {(value), (uint32_t)((UINT64_C(1) << (32 + (log2))) / (value) + 1), (log2)}

/// Exact for a dividend below 2^31.
ALWAYS_INLINE uint32_t divide(uint32_t dividend, Divisor by) {
    return (uint32_t)((uint64_t)dividend * by.reciprocal >> 32) >> by.shift;
}
