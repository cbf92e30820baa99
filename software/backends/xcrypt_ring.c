// Inner products on XCRYPT's tiles, and all else on the core.
//
// The tiles take coefficients, so a transform is only noted, and is computed if something needs its values.
// For Saber nothing does. ML-KEM samples its matrix and stores its keys as transforms, and pays for them.
//
// A key stays in the decryption tile. Every other secret goes to the encryption tile, and is erased after
// use, since the cells would keep it even without power.
#include "backends/ring.h"
#include "drivers/xcrypt.h"
#include "runtime/span.h"

static UNINITIALISED struct {
    Xcrypt device;
    const RingBackend* core;
    Result result;  // The first failure. No product reaches the device after it.
    XcryptTile tile;
    uint32_t meant;        // The slots that the scheme takes for transforms.
    uint32_t transformed;  // Those whose places in RAM hold transforms.
} xcrypt;

static void mark(uint32_t* slots, Slot slot, unsigned count, bool set) {
    *slots = set ? *slots | ring_mask(slot, count) : *slots & ~ring_mask(slot, count);
}

static void convert(Ring* ring, Slot slot, bool to_transform) {
    if ((xcrypt.transformed >> slot & 1) == to_transform) return;
    (to_transform ? xcrypt.core->transform : xcrypt.core->inverse)(ring, slot, 1);
    mark(&xcrypt.transformed, slot, 1, to_transform);
}

static void load(Ring* ring, Slot slot, unsigned count, Domain domain) {
    (void)ring;
    mark(&xcrypt.meant, slot, count, domain == TRANSFORMED);
    mark(&xcrypt.transformed, slot, count, domain == TRANSFORMED);
}

static void store(Ring* ring, Slot slot, unsigned count) {
    if (ring_is_lifted(ring)) return;
    for (Slot each = slot; each < slot + count; each++) convert(ring, each, xcrypt.meant >> each & 1);
    xcrypt.core->store(ring, slot, count);
}

static void binomial(Ring* ring, Slot slot, unsigned count, const uint8_t* bytes, unsigned eta) {
    xcrypt.core->binomial(ring, slot, count, bytes, eta);
    load(ring, slot, count, COEFFICIENTS);
}

static void transform(Ring* ring, Slot slot, unsigned count) {
    (void)ring;
    mark(&xcrypt.meant, slot, count, true);
}

static void inverse(Ring* ring, Slot slot, unsigned count) {
    (void)ring;
    mark(&xcrypt.meant, slot, count, false);
}

/// Waits for an operation that has just been started.
static void await(const char* span) {
    span_compute(span);
    if (xcrypt.result == RESULT_OK) xcrypt.result = xcrypt_finish(&xcrypt.device);
    span_end();
}

/// A transform comes back as loose residues, and a tile needs the small ones.
static const int32_t* small_coefficients(Ring* ring, Slot secret, unsigned rank) {
    const int32_t q = (int32_t)ring->spec->modulus;
    for (Slot slot = secret; slot < secret + rank; slot++) {
        if (!(xcrypt.transformed >> slot & 1)) continue;
        convert(ring, slot, false);
        xcrypt.core->store(ring, slot, 1);
        int32_t* values = ring_values(ring, slot, 1);
        for (unsigned i = 0; i < XCRYPT_DEGREE; i++) values[i] -= q & (q / 2 - values[i]) >> 31;
    }
    return ring_values(ring, secret, rank);
}

static void program(XcryptTile tile, const int32_t* secret, unsigned rank, unsigned bound) {
    if (xcrypt.result != RESULT_OK) return;
    span_move("load");
    xcrypt.result = xcrypt_start_program(&xcrypt.device, tile, secret, rank, bound);
    span_end();
    await("program");
    if (xcrypt.result == RESULT_PROGRAM_FAULT && xcrypt.device.fault == XCRYPT__STATUS__FAULT__SECRET)
        xcrypt.result = RESULT_BAD_SECRET_KEY;
}

/// A new key goes to both tiles: the decryption tile is built only for products modulo p.
static void hold(Ring* ring, Slot secret, unsigned rank, unsigned bound, SecretUse use) {
    xcrypt.tile = use == SECRET_KEY ? XCRYPT_DECRYPT : XCRYPT_ENCRYPT;
    if (use == SECRET_KEY && ring_has_key(ring)) return;
    const int32_t* values = small_coefficients(ring, secret, rank);
    if (use != SECRET_KEY) program(XCRYPT_ENCRYPT, values, rank, bound);
    if (use == SECRET_FRESH) return;
    program(XCRYPT_DECRYPT, values, rank, bound);
    ring->keys.held = ring->keys.in_use;
}

static void inner_product(Ring* ring, Slot product, Slot public, Slot secret, unsigned rank,
                          uint32_t modulus) {
    (void)secret;
    for (Slot slot = public; slot < public + rank; slot++) convert(ring, slot, false);
    span_move("load");
    if (xcrypt.result == RESULT_OK) {
        xcrypt.result = xcrypt_start_multiply(&xcrypt.device, xcrypt.tile, ring_values(ring, public, rank),
                                              rank, modulus);
    }
    span_end();
    await("multiply");
    span_move("fetch");
    if (xcrypt.result == RESULT_OK)
        xcrypt.result = xcrypt_read_product(&xcrypt.device, ring_values(ring, product, 1));
    span_end();
    mark(&xcrypt.meant, product, 1, true);
    mark(&xcrypt.transformed, product, 1, false);
}

static void match(Ring* ring, Slot slot, unsigned count, Slot terms) {
    for (unsigned i = 0; i < count; i++) convert(ring, slot + i, xcrypt.transformed >> (terms + i) & 1);
}

static void add(Ring* ring, Slot slot, unsigned count, Slot terms) {
    match(ring, slot, count, terms);
    xcrypt.core->add(ring, slot, count, terms);
}

static void subtract(Ring* ring, Slot slot, unsigned count, Slot terms) {
    match(ring, slot, count, terms);
    xcrypt.core->subtract(ring, slot, count, terms);
}

static Result drop_key(Ring* ring) {
    ring->keys.held = 0;
    span_compute("wipe");
    Result result = xcrypt_start_erase(&xcrypt.device, XCRYPT_DECRYPT);
    if (result == RESULT_OK) result = xcrypt_finish(&xcrypt.device);
    span_end();
    return result;
}

/// The tile is erased while the core wipes RAM. After a failure nobody knows what the other tile holds.
static Result forget(Ring* ring, unsigned secret_slots) {
    xcrypt_reset(&xcrypt.device);
    Result erased = xcrypt_start_erase(&xcrypt.device, XCRYPT_ENCRYPT);
    xcrypt.core->forget(ring, secret_slots);
    if (erased == RESULT_OK) erased = xcrypt_finish(&xcrypt.device);
    const Result result = first_failure(xcrypt.result, erased);
    if (result != RESULT_OK) drop_key(ring);
    xcrypt.result = RESULT_OK;
    return result;
}

Result xcrypt_ring_open(Ring* ring, const Node* node) {
    static const RingBackend backend = {load,          store, binomial, NULL,   transform, inverse,
                                        inner_product, add,   subtract, forget, hold,      drop_key};
    if (ring_degree(ring) != XCRYPT_DEGREE || ring->spec->gaussian) return RESULT_UNSUPPORTED;
    DeviceInfo device;
    TRY(node_find(node, "xcrypt", 0, &device));
    TRY(software_ring_open(ring, node));
    xcrypt.core = ring->backend;
    ring->backend = &backend;
    xcrypt.result = RESULT_OK;
    xcrypt.tile = XCRYPT_ENCRYPT;
    xcrypt.meant = xcrypt.transformed = 0;
    xcrypt_init(&xcrypt.device, device, &node->mover);
    return xcrypt_is_holding(&xcrypt.device, XCRYPT_DECRYPT) ? drop_key(ring) : RESULT_OK;
}
