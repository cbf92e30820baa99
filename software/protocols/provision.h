// The message that gives a client the server's long-term key. It stands in for a trusted channel.
#pragma once

#include "protocols/session.h"

enum { PROVISION_ATTEMPTS = 3 };

/// The server can only start its clients one by one. Each holds back until it must have told them all, so
/// that no handshake's latency includes any of that.
typedef struct {
    uint32_t hold;  ///< In Ticks.
    uint32_t inverted_hold;
} Start;

typedef struct {
    WORD_ALIGNED char protocol[8];
    uint8_t version;
    uint8_t keys;
    char scheme[22];
} Settings;

typedef struct {
    struct {
        Settings settings;
        uint8_t public_key[KEM_MAX_PUBLIC_KEY_BYTES];  ///< Only with KEYS_STATIC.
    } body;
    WORD_ALIGNED uint8_t context[CONTEXT_BYTES];  ///< The hash of the body.
} Provision;

Settings provision_settings(const Kem* kem, Keys keys);

Message provision_message(Provision* provision, const Kem* kem, Keys keys);

/// Sets the context from the body.
Result provision_hash(Provision* provision, const Kem* kem, Keys keys);
