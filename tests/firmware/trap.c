// Prints the address of an illegal instruction, and runs it with a broken stack.
#include "support.h"

extern const char illegal_instruction[];

int main(void) {
    show("pc", &(uintptr_t){(uintptr_t)illegal_instruction}, sizeof(uintptr_t));
    __asm__ volatile("li sp, 0\nillegal_instruction: unimp");
    return EXIT_PASSED;
}
