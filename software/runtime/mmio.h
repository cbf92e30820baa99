// Register access. The generated structs are packed, so they serve only for their offsets.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// The address of a register or window: REGISTER_ADDRESS(base, dma_t, status).
#define REGISTER_ADDRESS(base, map, name) ((uintptr_t)(base) + offsetof(map, name))

/// A 32-bit register, to read or assign.
#define REGISTER(base, map, name) (*(volatile uint32_t*)REGISTER_ADDRESS(base, map, name))

/// Out of and into a field of a register's value: FIELD_OF(value, NIC__SEND__PEER).
#define FIELD_OF(value, field) (((value) & field##_bm) >> field##_bp)
#define IN_FIELD(value, field) (((uint32_t)(value) << field##_bp) & field##_bm)

/// Orders accesses to memory and to registers, around a point where a device takes or returns a buffer.
static inline void io_fence(void) { __asm__ volatile("fence" : : : "memory"); }

/// Where a device is, and how to wait for it.
typedef struct {
    uintptr_t base;
    uint32_t interrupt;  ///< Its PLIC source, or 0 to have it polled.
} DeviceInfo;
