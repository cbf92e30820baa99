// The ring-LWE encryption of Lyubashevsky, Peikert and Regev as NewHope has it, and NewHope's KEM on it that
// resists only a listener. Keys, and the ciphertext's first half, are in the transform domain.
#pragma once

#include "crypto/divisor.h"
#include "schemes/scheme.h"

typedef struct {
    Divisor q;
    unsigned q_bits;
    unsigned v_bits;        ///< The ciphertext's second half is compressed if they are fewer.
    unsigned message_bits;  ///< Each is carried by every coefficient whose index it is, modulo this.
    /// Transforms are encoded in natural order, not in the ring's bit-reversed one.
    bool natural_order;
    /// Samples into slots from 0: two that will be transformed, and with a `count` of 3 one that will not.
    void (*noise)(Engines* engines, unsigned count, const uint8_t* seed);
} LprLevel;

/// The scheme's `level` is an LprLevel. `d` and `seed` have 32 bytes.
void lpr_keygen(const Scheme* scheme, Engines* engines, uint8_t* public_key, uint8_t* secret_key,
                const uint8_t* d);
void lpr_encrypt(const Scheme* scheme, Engines* engines, uint8_t* ciphertext, const uint8_t* message,
                 const uint8_t* public_key, const uint8_t* seed);
void lpr_decrypt(const Scheme* scheme, Engines* engines, uint8_t* message, const uint8_t* ciphertext,
                 const uint8_t* secret_key);

/// SHAKE256 of the byte `domain` and up to 64 more.
void lpr_hash(Engines* engines, uint8_t* out, size_t out_bytes, uint8_t domain, const uint8_t* in,
              size_t in_bytes);

/// Ends an operation that has used any of those.
Result lpr_finish(Engines* engines);

extern const SchemeOperations lpr_cpa_operations;
