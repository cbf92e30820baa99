#include "runtime/console.h"

#include "drivers/uart.h"

static const Uart uart = {UART_BASE};

void print(const char* text) {
    while (*text != '\0' && uart_put(&uart, (uint8_t)*text) == RESULT_OK) text++;
}

void print_hex(uint32_t value, unsigned digits) {
    char text[9] = {0};
    for (; digits > 0; value >>= 4) text[--digits] = "0123456789abcdef"[value % 16];
    print(text);
}
