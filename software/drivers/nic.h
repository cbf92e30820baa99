// The network interface.
#pragma once

#include <stdbool.h>

#include "runtime/mover.h"
#include "runtime/wait.h"

typedef struct {
    uintptr_t base;
    const Mover* mover;
    Signal ready;
    uint16_t address;
    uint16_t mtu;
} Nic;

typedef struct {
    uint16_t bytes;  ///< 0 if there is no frame.
    uint16_t peer;
} NicFrame;

/// `timeout` bounds both kinds of wait.
void nic_init(Nic* nic, DeviceInfo device, const Mover* mover, Ticks timeout);

bool nic_can_send(const Nic* nic);
Result nic_await_room(const Nic* nic);

/// Puts part of the next frame in the transmit buffer.
Result nic_write(const Nic* nic, size_t offset, const void* from, size_t bytes);

/// Sends the start of the transmit buffer, or returns RESULT_BUSY if there is no room.
Result nic_send(const Nic* nic, NicFrame frame);

/// The oldest frame that has arrived. It stays until nic_pop.
NicFrame nic_peek(const Nic* nic);
Result nic_await_frame(const Nic* nic);

/// Copies part of that frame.
Result nic_read(const Nic* nic, void* to, size_t offset, size_t bytes);
void nic_pop(const Nic* nic);
