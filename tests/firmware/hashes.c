// Prints hashes of prefixes of one input: the core's, around each block boundary, and the backend's.
#include "crypto/sha3.h"
#include "support.h"

enum { OUT_BYTES = 400 };

static WORD_ALIGNED uint8_t input[8192];

static void show_hash(const char* name, uint32_t in_bytes, const uint8_t* digest, size_t bytes) {
    show("length", &in_bytes, sizeof in_bytes);
    show(name, digest, bytes);
}

/// Absorbs and squeezes in pieces of changing size, and so at every alignment.
static void hash_in_pieces(Sha3Function function, uint8_t* out, size_t out_bytes, size_t in_bytes) {
    Sponge sponge;
    sponge_start(&sponge, function);
    for (size_t done = 0, piece = 1; done < in_bytes; done += piece, piece += 6) {
        sponge_absorb(&sponge, input + done, piece < in_bytes - done ? piece : in_bytes - done);
    }
    sponge_pad(&sponge);
    for (size_t done = 0, piece = 1; done < out_bytes; done += piece, piece += 10) {
        sponge_squeeze(&sponge, out + done, piece < out_bytes - done ? piece : out_bytes - done);
    }
}

static void hash_on_core(const char* name, Sha3Function function, size_t out_bytes) {
    static const uint16_t lengths[] = {0, 1, 7, 32, 71, 72, 73, 135, 136, 137, 167, 168, 169, 335, 336, 1001};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        WORD_ALIGNED uint8_t whole[OUT_BYTES], pieces[OUT_BYTES];
        sha3(function, whole, out_bytes, input, lengths[i]);
        hash_in_pieces(function, pieces, out_bytes, lengths[i]);
        CHECK(same(whole, pieces, out_bytes));
        show_hash(name, lengths[i], whole, out_bytes);
    }
}

static void hash_on_backend(const Kem* kem, const char* name, KemHash function) {
    static const uint16_t lengths[] = {0, 40, 72, 136, 4104, sizeof input};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        WORD_ALIGNED uint8_t digest[KEM_SHA3_512];
        CHECK_OK(kem->hash(kem, 0, function, digest, input, lengths[i], lengths[i]));
        show_hash(name, lengths[i], digest, function);
    }
}

int main(void) {
    Kem kem;
    boot(&kem);
    fill(input, sizeof input, 1);
    show("input", input, sizeof input);
    hash_on_core("sha3_256", SHA3_256, 32);
    hash_on_core("sha3_512", SHA3_512, 64);
    hash_on_core("shake_128", SHAKE128, OUT_BYTES);
    hash_on_core("shake_256", SHAKE256, OUT_BYTES);
    hash_on_backend(&kem, "sha3_256", KEM_SHA3_256);
    hash_on_backend(&kem, "sha3_512", KEM_SHA3_512);
    return EXIT_PASSED;
}
