// SHA3 and SHAKE (FIPS 202). Any alignment and length will do; whole aligned words are fastest.
#pragma once

#include <stddef.h>

#include "crypto/keccak.h"

typedef enum { SHA3_256, SHA3_512, SHAKE128, SHAKE256 } Sha3Function;

typedef struct {
    Keccak keccak;
    size_t rate;
    size_t position;  ///< Bytes of the current block that have been absorbed, or squeezed.
    uint8_t suffix;
} Sponge;

/// Call these in order, absorbing and squeezing as often as needed, and then wipe the sponge.
void sponge_start(Sponge* sponge, Sha3Function function);
void sponge_absorb(Sponge* sponge, const uint8_t* in, size_t bytes);
void sponge_pad(Sponge* sponge);
void sponge_squeeze(Sponge* sponge, uint8_t* out, size_t bytes);

/// All of that in one call. `out` may overlap `in`.
void sha3(Sha3Function function, uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes);
