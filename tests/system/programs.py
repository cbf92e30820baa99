"""Small bare-metal C programs, which run on pqvp and on QEMU alike."""

from support import build_elf

PRELUDE = r"""
#include <stdint.h>
#define REG(address) (*(volatile uint32_t *)(address))
#define UART(offset) (*(volatile uint8_t *)(0x10000000 + (offset)))
#define MTIMECMP 0x02004000
#define MTIME 0x0200BFF8
#define PLIC 0x0C000000
#define MARKER 0x40010000
#define ENTROPY 0x40020000
#define DMA 0x40030000
#define NIC 0x40040000
#define CSR_READ(name) ({ uint32_t value; __asm__ volatile("csrr %0, " #name : "=r"(value)); value; })
#define CSR_WRITE(name, value) ({ __asm__ volatile("csrw " #name ", %0" : : "r"(value) : "memory"); })
#define HANDLER __attribute__((interrupt, aligned(4))) void

static void print(uint32_t value) {
    for (int shift = 28; shift >= 0; shift -= 4) UART(0) = "0123456789abcdef"[value >> shift & 15];
    UART(0) = '\n';
}
static void start_dma(const volatile void *from, volatile void *to, uint32_t bytes) {
    __asm__ volatile("" : : : "memory");
    REG(DMA) = (uint32_t)from, REG(DMA + 4) = (uint32_t)to, REG(DMA + 8) = bytes, REG(DMA + 12) = 1;
}
void finish(uint32_t status) {
    for (;;) REG(0x100000) = status ? status << 16 | 0x3333 : 0x5555;
}
__asm__(".section .text.unlikely\n.globl _start\n_start: li sp, 0x80100000\ncall main\ntail finish\n.text");
"""


def build_c(source, directory, **options):
    return build_elf(PRELUDE + source, directory, language="c", **options)


def printed(process):
    return [int(line, 16) for line in process.stdout.split()]
