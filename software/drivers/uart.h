// The transmitter of a 16550 UART.
#pragma once

#include "registers/uart.h"
#include "runtime/mmio.h"
#include "runtime/result.h"

#define UART_BASE 0x10000000U

typedef struct {
    uintptr_t base;
} Uart;

/// Bounded by a count, not by the timer, so that it still works when reporting a trap.
static inline Result uart_put(const Uart* uart, uint8_t byte) {
    enum { TRANSMITTER_EMPTY = 0x20, MOST_POLLS = 1000000 };
    for (unsigned i = 0; i < MOST_POLLS; i++) {
        if (*(volatile uint8_t*)REGISTER_ADDRESS(uart->base, uart_t, lsr) & TRANSMITTER_EMPTY) {
            *(volatile uint8_t*)REGISTER_ADDRESS(uart->base, uart_t, data) = byte;
            return RESULT_OK;
        }
    }
    return RESULT_TIMEOUT;
}
