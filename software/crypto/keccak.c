// Lanes are not bit-interleaved. Without a rotate instruction, interleaving saves little in a round, and
// converting each block in and out costs about as much.
#include "crypto/keccak.h"

#include "runtime/memory.h"

enum {
    ROUNDS = 24,
    CARRIED_COLUMNS = 2,  // Columns summed as they are written. There are no registers for the other three.
};

static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808A, 0x8000000080008000, 0x000000000000808B,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008A, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000A, 0x000000008000808B, 0x800000000000008B, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800A, 0x800000008000000A,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const uint8_t rho_offsets[KECCAK_LANES] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                                  25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

ALWAYS_INLINE KeccakLane add(KeccakLane a, KeccakLane b) {
    return (KeccakLane){a.low ^ b.low, a.high ^ b.high};
}

ALWAYS_INLINE KeccakLane rotate(KeccakLane a, unsigned bits) {
    if (bits >= 32) a = (KeccakLane){a.high, a.low};
    bits %= 32;
    if (bits == 0) return a;
    return (KeccakLane){a.low << bits | a.high >> (32 - bits), a.high << bits | a.low >> (32 - bits)};
}

/// The designers' lane complementing: with these six lanes held inverted, chi needs one NOT a row, not five.
ALWAYS_INLINE void complement(KeccakLane* lanes) {
    static const uint8_t inverted[] = {1, 2, 8, 12, 17, 20};
#pragma GCC unroll 6
    for (unsigned i = 0; i < sizeof inverted; i++) {
        lanes[inverted[i]] = add(lanes[inverted[i]], (KeccakLane){UINT32_MAX, UINT32_MAX});
    }
}

/// Chi for half of lane (x, y), given the halves of lanes x, x + 1 and x + 2 of its row, some of them
/// inverted.
ALWAYS_INLINE uint32_t chi(unsigned x, unsigned y, uint32_t a, uint32_t b, uint32_t c) {
    switch (x + 5 * y) {
        case 1:
        case 17: return a ^ (~b | c);
        case 7: return a ^ (b | ~c);
        case 12:
        case 20: return a ^ (~b & c);
        case 13:
        case 21: return ~a ^ (b | c);
        case 18: return ~a ^ (b & c);
        case 0:
        case 3:
        case 5:
        case 8:
        case 10:
        case 16:
        case 19:
        case 23: return a ^ (b | c);
        default: return a ^ (b & c);
    }
}

/// Keeps the compiler from holding more lanes than there are registers, and then spilling them.
ALWAYS_INLINE void forget_memory(void) { __asm__ volatile("" : : : "memory"); }

/// Has a sum computed now, for the same reason.
ALWAYS_INLINE void settle(KeccakLane* sum) { __asm__ volatile("" : "+r"(sum->low), "+r"(sum->high)); }

/// One round. `parity` holds the sum of each column of `in`, and then of `out`.
ALWAYS_INLINE void apply_round(KeccakLane* out, const KeccakLane* in, KeccakLane parity[5],
                               const uint64_t* constant) {
    KeccakLane theta[5];
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++) theta[x] = add(parity[(x + 4) % 5], rotate(parity[(x + 1) % 5], 1));

#pragma GCC unroll 5
    for (unsigned y = 0; y < 5; y++) {
        KeccakLane row[5];
#pragma GCC unroll 5
        for (unsigned x = 0; x < 5; x++) {
            const unsigned column = (x + 3 * y) % 5;  // Pi brings lane (column, x) to (x, y).
            row[x] = rotate(add(in[column + 5 * x], theta[column]), rho_offsets[column + 5 * x]);
        }
#pragma GCC unroll 5
        for (unsigned x = 0; x < 5; x++) {
            const KeccakLane a = row[x], b = row[(x + 1) % 5], c = row[(x + 2) % 5];
            KeccakLane lane = {chi(x, y, a.low, b.low, c.low), chi(x, y, a.high, b.high, c.high)};
            if (x + y == 0) lane = add(lane, (KeccakLane){(uint32_t)*constant, (uint32_t)(*constant >> 32)});
            out[x + 5 * y] = lane;
            if (x < CARRIED_COLUMNS) {
                parity[x] = y == 0 ? lane : add(parity[x], lane);
                settle(&parity[x]);
            } else if (y == 4) {
                parity[x] = lane;
            }
        }
        forget_memory();
    }
#pragma GCC unroll 5
    for (unsigned x = CARRIED_COLUMNS; x < 5; x++) {
#pragma GCC unroll 4
        for (unsigned y = 0; y < 4; y++) parity[x] = add(parity[x], out[x + 5 * y]);
        settle(&parity[x]);
    }
    forget_memory();
}

void keccak_permute(Keccak* keccak) {
    KeccakLane* lanes = keccak->lanes;
    KeccakLane parity[5];
    complement(lanes);
#pragma GCC unroll 5
    for (unsigned x = 0; x < 5; x++) {
        parity[x] = add(add(add(lanes[x], lanes[x + 5]), add(lanes[x + 10], lanes[x + 15])), lanes[x + 20]);
    }
    forget_memory();
    for (const uint64_t* constant = round_constants; constant < round_constants + ROUNDS; constant += 2) {
        apply_round(keccak->scratch, lanes, parity, constant);
        apply_round(lanes, keccak->scratch, parity, constant + 1);
    }
    complement(lanes);
}
