// Traps, interrupt masks and the end of a run.
#pragma once

#include <stdint.h>

enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,
    EXIT_TRAPPED = 3,
};

/// Bits of `mie`.
typedef enum { INTERRUPT_TIMER = 1 << 7, INTERRUPT_EXTERNAL = 1 << 11 } InterruptLine;

#define INTERRUPT_HANDLER __attribute__((interrupt("machine")))

/// Entries of the vector table in start.S.
INTERRUPT_HANDLER void on_external_interrupt(void);
INTERRUPT_HANDLER void on_timer_interrupt(void);
_Noreturn void on_unexpected_trap(uint32_t cause, uint32_t pc, uint32_t value);

_Noreturn void halt(int status);

/// Prints "`what`: `why`" and exits with EXIT_FAILED.
_Noreturn void fail(const char* what, const char* why);

static inline void interrupts_on(void) { __asm__ volatile("csrsi mstatus, 8" : : : "memory"); }
static inline void interrupts_off(void) { __asm__ volatile("csrci mstatus, 8" : : : "memory"); }
static inline void interrupt_unmask(InterruptLine line) { __asm__ volatile("csrs mie, %0" : : "r"(line)); }
static inline void interrupt_mask(InterruptLine line) { __asm__ volatile("csrc mie, %0" : : "r"(line)); }
