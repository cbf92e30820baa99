#include "crypto/sha3.h"

#include "runtime/memory.h"

static uint8_t* cursor(Sponge* sponge) { return (uint8_t*)sponge->keccak.lanes + sponge->position; }

static size_t next_piece(const Sponge* sponge, size_t wanted) {
    const size_t left = sponge->rate - sponge->position;
    return wanted < left ? wanted : left;
}

static void next_block(Sponge* sponge) {
    keccak_permute(&sponge->keccak);
    sponge->position = 0;
}

static void add_bytes(uint8_t* state, const uint8_t* in, size_t bytes) {
    const uint8_t* end = in + bytes;
    if (((uintptr_t)state | (uintptr_t)in) % sizeof(Word) == 0) {
        for (const uint8_t* lanes_end = end - bytes % 8; in < lanes_end; in += 8, state += 8) {
            ((Word*)state)[0] ^= ((const Word*)in)[0];
            ((Word*)state)[1] ^= ((const Word*)in)[1];
        }
    }
    while (in < end) *state++ ^= *in++;
}

void sponge_start(Sponge* sponge, Sha3Function function) {
    static const uint8_t rates[] = {[SHA3_256] = 136, [SHA3_512] = 72, [SHAKE128] = 168, [SHAKE256] = 136};
    memset(sponge->keccak.lanes, 0, sizeof sponge->keccak.lanes);
    sponge->rate = rates[function];
    sponge->position = 0;
    sponge->suffix = function == SHAKE128 || function == SHAKE256 ? 0x1F : 0x06;
}

void sponge_absorb(Sponge* sponge, const uint8_t* in, size_t bytes) {
    while (bytes > 0) {
        const size_t piece = next_piece(sponge, bytes);
        add_bytes(cursor(sponge), in, piece);
        sponge->position += piece;
        in += piece;
        bytes -= piece;
        if (sponge->position == sponge->rate) next_block(sponge);
    }
}

void sponge_pad(Sponge* sponge) {
    *cursor(sponge) ^= sponge->suffix;
    sponge->position = sponge->rate;
    cursor(sponge)[-1] ^= 0x80;
}

void sponge_squeeze(Sponge* sponge, uint8_t* out, size_t bytes) {
    while (bytes > 0) {
        if (sponge->position == sponge->rate) next_block(sponge);
        const size_t piece = next_piece(sponge, bytes);
        memcpy(out, cursor(sponge), piece);
        sponge->position += piece;
        out += piece;
        bytes -= piece;
    }
}

void sha3(Sha3Function function, uint8_t* out, size_t out_bytes, const uint8_t* in, size_t in_bytes) {
    Sponge sponge;
    sponge_start(&sponge, function);
    sponge_absorb(&sponge, in, in_bytes);
    sponge_pad(&sponge);
    sponge_squeeze(&sponge, out, out_bytes);
    wipe(&sponge, sizeof sponge);
}
