// The channel and the NIC driver's refusals, on registers kept in RAM, where a test can see and damage each
// frame.
#include "protocols/channel.h"
#include "registers/nic.h"
#include "support.h"

enum { MTU = 70, BODY_BYTES = 120, FRAMES = 3, NUMBER = 0x01020304 };

typedef struct {
    WORD_ALIGNED uint8_t bytes[MTU];
    uint16_t length;
} Frame;

static Word registers[sizeof(nic_t) / sizeof(Word)];
static Nic nic;
static WORD_ALIGNED uint8_t body[BODY_BYTES], received[BODY_BYTES];
static Frame frames[FRAMES + 1];  // The last is an alert.

/// Takes the place of DMA, and keeps each frame: a copy to the start of the transmit buffer begins one.
static Result record(void* next_frame, void* to, const void* from, size_t bytes) {
    Frame** next = (Frame**)next_frame;
    const size_t offset = (uintptr_t)to - REGISTER_ADDRESS(registers, nic_t, transmit_buffer);
    if (offset == 0) ++*next;
    Frame* frame = *next - 1;
    memcpy(frame->bytes + offset, from, bytes);
    frame->length = (uint16_t)(offset + bytes);
    return RESULT_OK;
}

static void send_frames(void) {
    Frame* next = frames;
    Nic recording = nic;
    recording.mover = &(Mover){record, (void*)&next, 0};
    const Channel channel = {.nic = &recording, .peer = 5, .number = NUMBER};
    CHECK_OK(channel_send(&channel, (Message){MESSAGE_HELLO, body, BODY_BYTES}));
    CHECK(REGISTER(registers, nic_t, send) == (5U << 16 | frames[FRAMES - 1].length));
    channel_alert(&channel, RESULT_BAD_TAG);
    CHECK(next == frames + FRAMES + 1);
    for (const Frame* frame = frames; frame < next; frame++) show("frame", frame->bytes, frame->length);
}

static Channel expecting(uint32_t number) {
    Channel channel = {.nic = &nic, .peer = 5, .number = number};
    channel_expect(&channel, (Message){MESSAGE_HELLO, received, BODY_BYTES});
    return channel;
}

/// Offers a frame with one bit flipped, or with none if `bit` is negative.
static bool offer(Channel* channel, const Frame* frame, int bit) {
    uint8_t* buffer = (uint8_t*)REGISTER_ADDRESS(registers, nic_t, receive_buffer);
    memcpy(buffer, frame->bytes, frame->length);
    if (bit >= 0) buffer[bit / 8] ^= 1 << bit % 8;
    REGISTER(registers, nic_t, control) = 0;
    return channel_take(channel, (NicFrame){frame->length, 5});
}

static bool was_popped(void) { return REGISTER(registers, nic_t, control) == NIC__CONTROL__POP_bm; }

/// Whichever bit is flipped, the message is settled by its last frame and no sooner.
static Result receive_with_flip(unsigned damaged_frame, int bit) {
    Channel channel = expecting(NUMBER);
    for (unsigned i = 0; i < FRAMES; i++) {
        CHECK(offer(&channel, &frames[i], i == damaged_frame ? bit : -1) == (i == FRAMES - 1));
        CHECK(was_popped());
    }
    return channel.result;
}

static void check_receiving(void) {
    CHECK_OK(receive_with_flip(0, -1));
    CHECK(same(received, body, BODY_BYTES));
    for (int bit = 0; bit < 64; bit++) {
        for (unsigned i = 0; i < FRAMES; i++) CHECK(receive_with_flip(i, bit) == RESULT_BAD_FRAME);
        Channel channel = expecting(NUMBER);
        CHECK(offer(&channel, &frames[FRAMES], bit) && channel.result == RESULT_PEER_ALERT);
    }

    Channel ahead = expecting(NUMBER + 1);
    for (unsigned i = 0; i <= FRAMES; i++) CHECK(!offer(&ahead, &frames[i], -1) && was_popped());
    Channel behind = expecting(NUMBER - 1);
    CHECK(offer(&behind, &frames[0], -1) && behind.result == RESULT_PEER_ALERT && !was_popped());
}

static void check_refusals_and_timeouts(void) {
    CHECK(nic_write(&nic, MTU - 1, body, 2) == RESULT_BAD_ARGUMENT);
    CHECK(nic_read(&nic, received, MTU + 1, 0) == RESULT_BAD_ARGUMENT);
    CHECK(nic_send(&nic, (NicFrame){0, 5}) == RESULT_BAD_ARGUMENT);
    CHECK(nic_send(&nic, (NicFrame){MTU + 1, 5}) == RESULT_BAD_ARGUMENT);

    Channel channel = expecting(NUMBER);
    REGISTER(registers, nic_t, status) = 0;
    CHECK(nic_send(&nic, (NicFrame){8, 5}) == RESULT_BUSY);
    CHECK(channel_send(&channel, channel.due) == RESULT_LINK_TIMEOUT);
    CHECK(channel_receive(&channel, channel.due, "await") == RESULT_PEER_TIMEOUT);
}

int main(void) {
    enum { UNCONNECTED_INTERRUPT = 95 };
    boot(NULL);
    REGISTER(registers, nic_t, mtu) = MTU;
    REGISTER(registers, nic_t, status) = NIC__STATUS__CAN_SEND_bm;
    nic_init(&nic, (DeviceInfo){(uintptr_t)registers, UNCONNECTED_INTERRUPT}, &(Mover){0},
             1000 * TICKS_PER_MICROSECOND);
    fill(body, BODY_BYTES, 1);
    show("body", body, BODY_BYTES);
    send_frames();
    check_receiving();
    check_refusals_and_timeouts();
    return EXIT_PASSED;
}
