// Prints a program's checksum and exits, on the devices that pqvp shares with QEMU's virt machine.
#include "bench.h"

#define UART_DATA (*(volatile uint8_t*)0x10000000)
#define EXIT (*(volatile uint32_t*)0x00100000)
#define EXIT_PASS 0x5555

int main(void) {
    const uint32_t checksum = run();
    for (int shift = 28; shift >= 0; shift -= 4) UART_DATA = "0123456789abcdef"[(checksum >> shift) & 15];
    UART_DATA = '\n';
    EXIT = EXIT_PASS;
    return 0;
}
