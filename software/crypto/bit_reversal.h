// Copies 512 or 1024 elements, each to the index that is its own with the bits reversed.
#pragma once

#include "runtime/memory.h"

void bit_reverse_words(int32_t* out, const int32_t* in, unsigned log_count);
void bit_reverse_halfwords(uint8_t* out, const uint8_t* in, unsigned log_count);
