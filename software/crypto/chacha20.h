// The block function of ChaCha20 (RFC 8439).
#pragma once

#include "runtime/memory.h"

enum { CHACHA20_KEY_WORDS = 8, CHACHA20_NONCE_WORDS = 3, CHACHA20_BLOCK_WORDS = 16 };

void chacha20_block(Word* out, const Word* key, uint32_t counter, const Word* nonce);
