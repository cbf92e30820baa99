#include "runtime/trap.h"

#include "drivers/finisher.h"
#include "runtime/console.h"

void halt(int status) {
    finisher_exit(&(Finisher){FINISHER_BASE}, (uint16_t)status);
    interrupt_mask(INTERRUPT_TIMER | INTERRUPT_EXTERNAL);
    for (;;) __asm__ volatile("wfi");
}

void fail(const char* what, const char* why) {
    print(what);
    print(": ");
    print(why);
    print("\n");
    halt(EXIT_FAILED);
}

void on_unexpected_trap(uint32_t cause, uint32_t pc, uint32_t value) {
    print("unexpected trap: cause 0x");
    print_hex(cause, 8);
    print(" at pc 0x");
    print_hex(pc, 8);
    print(", value 0x");
    print_hex(value, 8);
    print("\n");
    halt(EXIT_TRAPPED);
}
