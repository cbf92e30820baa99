// Between byte strings and slots' places in RAM, which is the core's work on every backend.
#pragma once

#include "backends/ring.h"
#include "crypto/packing.h"
#include "runtime/span.h"

static inline void encode(Ring* ring, uint8_t* bytes, Slot slot, unsigned count, unsigned width) {
    span_compute("encode");
    pack_fields(bytes, ring_values(ring, slot, count), count * ring_degree(ring), width);
    span_end();
}

static inline void compress(Ring* ring, uint8_t* bytes, Slot slot, unsigned count, unsigned width,
                            const Divisor* q) {
    span_compute("encode");
    pack_compressed(bytes, ring_values(ring, slot, count), count * ring_degree(ring), width, q);
    span_end();
}

static inline int32_t* decode(Ring* ring, Slot slot, unsigned count, const uint8_t* bytes, unsigned width) {
    int32_t* values = ring_values(ring, slot, count);
    span_compute("decode");
    unpack_fields(values, bytes, count * ring_degree(ring), width);
    span_end();
    return values;
}

static inline void decompress(Ring* ring, Slot slot, unsigned count, const uint8_t* bytes, unsigned width,
                              uint32_t q) {
    span_compute("decode");
    unpack_decompressed(ring_values(ring, slot, count), bytes, count * ring_degree(ring), width, q);
    span_end();
}
