// What a scheme computes with: a ring and a hasher, each on the core or on an accelerator.
#pragma once

#include "backends/hasher.h"
#include "backends/ring.h"

typedef struct Engines {
    HasherBackend hasher;
    Result hashed;  ///< The hasher's first failure. From then on every hash is all zeros.
    Ring ring;
} Engines;

void hash_once(Engines* engines, Sha3Function function, uint8_t* out, size_t out_bytes, const uint8_t* in,
               size_t in_bytes);

/// For an input in two parts: hash_begin takes the first, and hash_more the second. With no input, hash_more
/// gives further output of the last hash.
void hash_begin(Engines* engines, Sha3Function function, const uint8_t* in, size_t in_bytes);
void hash_more(Engines* engines, uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes);

/// Leaves no trace of any hash, and returns the first failure since the last call.
Result hash_forget(Engines* engines);

/// Ends an operation of a scheme: the same for the ring too, whose first `secret_slots` are wiped.
Result engines_forget(Engines* engines, unsigned secret_slots);
