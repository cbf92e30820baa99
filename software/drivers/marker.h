// Span markers and handshake outcomes. The device reads each text from RAM when its address is written.
#pragma once

#include "registers/marker.h"
#include "runtime/mmio.h"

typedef struct {
    uintptr_t base;
} Marker;

static inline void marker_begin_compute(const Marker* marker, const char* name) {
    REGISTER(marker->base, marker_t, begin_compute) = (uintptr_t)name;
}

static inline void marker_begin_move(const Marker* marker, const char* name) {
    REGISTER(marker->base, marker_t, begin_move) = (uintptr_t)name;
}

static inline void marker_begin_wait(const Marker* marker, const char* name) {
    REGISTER(marker->base, marker_t, begin_wait) = (uintptr_t)name;
}

static inline void marker_end(const Marker* marker) { REGISTER(marker->base, marker_t, end) = 0; }

/// Ends a handshake. `failure` is NULL for a success.
static inline void marker_outcome(const Marker* marker, uint16_t peer, uint64_t fingerprint,
                                  const char* failure) {
    REGISTER(marker->base, marker_t, fingerprint[0]) = (uint32_t)fingerprint;
    REGISTER(marker->base, marker_t, fingerprint[1]) = (uint32_t)(fingerprint >> 32);
    REGISTER(marker->base, marker_t, peer) = peer;
    REGISTER(marker->base, marker_t, outcome) = (uintptr_t)failure;
}
