// Text on the UART. It costs simulated time, so the applications print only when they cannot go on.
#pragma once

#include <stdint.h>

void print(const char* text);

/// Prints the last `digits` (1 to 8) hexadecimal digits.
void print_hex(uint32_t value, unsigned digits);
