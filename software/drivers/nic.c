#include "drivers/nic.h"

#include "registers/nic.h"

static bool fits(const Nic* nic, size_t offset, size_t bytes) {
    return offset <= nic->mtu && bytes <= nic->mtu - offset;
}

void nic_init(Nic* nic, DeviceInfo device, const Mover* mover, Ticks timeout) {
    nic->base = device.base;
    nic->mover = mover;
    nic->address = (uint16_t)REGISTER(device.base, nic_t, address);
    nic->mtu = (uint16_t)REGISTER(device.base, nic_t, mtu);
    signal_init(&nic->ready, REGISTER_ADDRESS(device.base, nic_t, interrupt_status),
                REGISTER_ADDRESS(device.base, nic_t, interrupt_enable), device.interrupt);
    nic->ready.timeout = timeout;
}

bool nic_can_send(const Nic* nic) { return REGISTER(nic->base, nic_t, status) & NIC__STATUS__CAN_SEND_bm; }

Result nic_await_room(const Nic* nic) { return signal_wait(&nic->ready, NIC__INTERRUPT_STATUS__CAN_SEND_bm); }

Result nic_write(const Nic* nic, size_t offset, const void* from, size_t bytes) {
    if (!fits(nic, offset, bytes)) return RESULT_BAD_ARGUMENT;
    return move(nic->mover, (void*)(REGISTER_ADDRESS(nic->base, nic_t, transmit_buffer) + offset), from,
                bytes);
}

Result nic_send(const Nic* nic, NicFrame frame) {
    if (frame.bytes == 0 || frame.bytes > nic->mtu) return RESULT_BAD_ARGUMENT;
    if (!nic_can_send(nic)) return RESULT_BUSY;
    REGISTER(nic->base, nic_t, send) =
        IN_FIELD(frame.bytes, NIC__SEND__LENGTH) | IN_FIELD(frame.peer, NIC__SEND__PEER);
    return RESULT_OK;
}

NicFrame nic_peek(const Nic* nic) {
    const uint32_t received = REGISTER(nic->base, nic_t, received);
    return (NicFrame){FIELD_OF(received, NIC__RECEIVED__LENGTH), FIELD_OF(received, NIC__RECEIVED__PEER)};
}

Result nic_await_frame(const Nic* nic) {
    return signal_wait(&nic->ready, NIC__INTERRUPT_STATUS__RECEIVED_bm);
}

Result nic_read(const Nic* nic, void* to, size_t offset, size_t bytes) {
    if (!fits(nic, offset, bytes)) return RESULT_BAD_ARGUMENT;
    return move(nic->mover, to, (void*)(REGISTER_ADDRESS(nic->base, nic_t, receive_buffer) + offset), bytes);
}

void nic_pop(const Nic* nic) { REGISTER(nic->base, nic_t, control) = NIC__CONTROL__POP_bm; }
